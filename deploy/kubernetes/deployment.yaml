# The secret "recs" holds RECS_URL, RECS_API_KEY, RECS_ADMIN_TOKEN and RECS_STOREFRONT_KEY.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: recs
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: recs
spec:
  # One process owns a data folder. For more, give each its own volume.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: recs}
  template:
    metadata:
      labels: {app: recs}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      automountServiceAccountToken: false
      containers:
        - name: recs
          image: recs:dev
          args: [serve]
          envFrom:
            - secretRef: {name: recs}
          ports:
            - {name: http, containerPort: 8080}
          # Not /readyz: while the cluster is down recs still takes events and serves lists.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1536Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: recs}
---
apiVersion: v1
kind: Service
metadata:
  name: recs
spec:
  selector: {app: recs}
  ports:
    - {name: http, port: 80, targetPort: http}
