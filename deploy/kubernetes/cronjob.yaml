apiVersion: batch/v1
kind: CronJob
metadata:
  name: recs-sync
spec:
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 1
      template:
        spec:
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            fsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          automountServiceAccountToken: false
          containers:
            - name: sync
              image: recs:dev
              args: [sync]
              envFrom:
                - secretRef: {name: recs}
              resources:
                requests: {cpu: 500m, memory: 512Mi}
                limits: {memory: 2Gi}
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
