# Prometheus rules. Scrape /metrics as the job "recs", with the admin token as the bearer credential.
groups:
  - name: recs
    rules:
      - alert: RecsDown
        expr: up{job="recs"} == 0
        for: 2m
        annotations: {summary: "recs does not answer, so no events are being collected."}
      - alert: RecsRefusesEvents
        expr: sum(rate(recs_http_request_duration_seconds_count{route="POST /v1/events", code=~"429|5.."}[5m])) > 0
        for: 2m
        annotations: {summary: "Events are being refused. Check the disk, --max-backlog and --max-rate."}
      - alert: RecsCannotReachCluster
        expr: recs_cluster_up == 0
        for: 5m
        annotations: {summary: "Lists are served from memory and events wait on disk."}
      - alert: RecsBacklogGrows
        expr: recs_collector_backlog_bytes > 1e9
        for: 10m
        annotations: {summary: "Over a gigabyte of events awaits the cluster."}
      - alert: RecsSyncLags
        expr: max by (stage) (recs_sync_lag_seconds) > 3600
        for: 10m
        annotations: {summary: "The {{ $labels.stage }} stage is over an hour behind."}
      - alert: RecsUnhealthy
        expr: recs_healthy == 0
        for: 30m
        annotations: {summary: "Run `recs status` for the cause."}
