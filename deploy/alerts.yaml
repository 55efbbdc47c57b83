# Prometheus rules, for a scrape job named netkeel.
groups:
  - name: netkeel
    rules:
      - alert: NetkeelNotScraped
        expr: up{job="netkeel"} == 0 or absent(up{job="netkeel"})
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "netkeel is down or its token has expired, so no other alert here can fire."}
      - alert: NetkeelSchedulerFailing
        expr: netkeel_scheduler_healthy == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The service cannot do its work. Its log says why."}
      - alert: NetkeelSiteDown
        expr: netkeel_site_worker{state=~"down|unknown"} == 1
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The worker of {{ $labels.site }} is {{ $labels.state }}. Run `netkeel worker list`."}
      - alert: NetkeelBackupsBehind
        expr: netkeel_backup_devices{state=~"failed|stale"} > 0
        for: 2h
        labels: {severity: warning}
        annotations: {summary: "{{ $value }} backups in {{ $labels.site }} are {{ $labels.state }}. Run `netkeel status`."}
      - alert: NetkeelNoticesStuck
        expr: time() - netkeel_outbox_oldest_timestamp_seconds > 3600 or netkeel_outbox_notices{state="given-up"} > 0
        labels: {severity: warning}
        annotations: {summary: "Notices are not being delivered."}
      - alert: NetkeelNoRecentCheck
        expr: time() - max(netkeel_check_timestamp_seconds) > 2 * 86400 or absent(netkeel_check_timestamp_seconds)
        for: 1h
        labels: {severity: warning}
        annotations: {summary: "No check has been kept for two days."}
      - alert: NetkeelResultsWorse
        expr: netkeel_check_results{status=~"fail|unknown"} > netkeel_check_results offset 1d
        labels: {severity: warning}
        annotations: {summary: "More results on {{ $labels.scope }} are {{ $labels.status }} than a day ago."}
