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
      - alert: RecsEventsWait
        expr: recs_collector_oldest_waiting_seconds > 900
        annotations: {summary: "Some events have waited 15 minutes for the cluster. `recs status` says why."}
      - alert: RecsCannotIndexEvents
        expr: increase(recs_collector_undeliverable_events_total[1h]) > 0
        annotations: {summary: "Some acknowledged events cannot be indexed. The log says why."}
      # Set both ages a little above the shop's longest ordinary silence.
      - alert: RecsOrdersStopped
        expr: time() - recs_newest_record_timestamp_seconds{kind="order"} > 2 * 86400
        annotations: {summary: "The newest order is over two days old. Is the export still being imported?"}
      - alert: RecsEventsStopped
        expr: time() - recs_newest_record_timestamp_seconds{kind="event"} > 12 * 3600
        annotations: {summary: "The newest event is over 12 hours old. Do the shop's pages still send them?"}
      - alert: RecsSyncLags
        expr: max by (stage) (recs_sync_lag_seconds) > 3600
        for: 10m
        annotations: {summary: "The {{ $labels.stage }} stage is over an hour behind."}
      - alert: RecsUnhealthy
        expr: recs_healthy == 0
        for: 30m
        annotations: {summary: "Run `recs status` for the cause."}
