# recs with a secured Elasticsearch. Set the three secrets that it asks for, then:
#   docker compose -f deploy/compose.yaml up --build
#   docker compose -f deploy/compose.yaml run --rm -T recs import - < orders.csv
name: recs
services:
  certificates:
    image: elasticsearch:8.19.7
    user: "0"
    volumes: [certificates:/certificates, authority:/authority]
    entrypoint: [bash, -ec]
    command:
      - |
        [ -f /authority/ca.crt ] && exit
        bin/elasticsearch-certutil ca --silent --pem --out /tmp/ca.zip
        unzip -qoj /tmp/ca.zip -d /tmp/ca
        bin/elasticsearch-certutil cert --silent --pem --name node --dns elasticsearch,localhost \
          --ca-cert /tmp/ca/ca.crt --ca-key /tmp/ca/ca.key --out /tmp/node.zip
        unzip -qoj /tmp/node.zip -d /certificates
        cp /tmp/ca/ca.crt /certificates/
        chown -R 1000:0 /certificates
        install -m 644 /tmp/ca/ca.crt /authority/

  elasticsearch:
    image: elasticsearch:8.19.7
    restart: unless-stopped
    depends_on:
      certificates: {condition: service_completed_successfully}
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?choose a password for Elasticsearch}
      ES_JAVA_OPTS: -Xms2g -Xmx2g
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "true"
      xpack.security.http.ssl.key: certificates/node.key
      xpack.security.http.ssl.certificate: certificates/node.crt
    volumes: [certificates:/usr/share/elasticsearch/config/certificates:ro, elasticsearch:/usr/share/elasticsearch/data]
    healthcheck:
      test: [CMD-SHELL, 'curl -fs --cacert config/certificates/ca.crt -u "elastic:$$ELASTIC_PASSWORD" https://localhost:9200/_cluster/health']
      interval: 5s
      retries: 60

  recs:
    build: {context: .., dockerfile: deploy/Dockerfile}
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      elasticsearch: {condition: service_healthy}
    environment:
      RECS_URL: https://elasticsearch:9200
      RECS_CA_FILE: /authority/ca.crt
      RECS_USERNAME: elastic
      RECS_PASSWORD: ${ELASTIC_PASSWORD}
      RECS_ADMIN_TOKEN: ${RECS_ADMIN_TOKEN:?choose a token for the dashboard}
      RECS_STOREFRONT_KEY: ${RECS_STOREFRONT_KEY:?choose a key for the pages of the shop}
    ports: ["127.0.0.1:8080:8080"]
    volumes: [authority:/authority:ro, recs:/data]

volumes:
  certificates:
  authority:
  elasticsearch:
  recs:
