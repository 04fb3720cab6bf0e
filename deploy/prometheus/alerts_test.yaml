rule_files: [alerts.yaml]
evaluation_interval: 15s
tests:
  - name: success under 80% fires, also with no success at all, but not on a few retries
    interval: 15s
    input_series:
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="poor", success="true"}', values: 0+79x60}
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="poor", success="false"}', values: 0+21x60}
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="fine", success="true"}', values: 0+81x60}
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="fine", success="false"}', values: 0+19x60}
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="failing", success="false"}', values: 0+5x60}
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="rare", success="false"}', values: 0+0.25x60}
    alert_rule_test:
      - {alertname: DeciderRetrySuccessLow, eval_time: 4m, exp_alerts: []}
      - alertname: DeciderRetrySuccessLow
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: d, policy_group: poor, severity: warning}
            exp_annotations:
              summary: Only 79% of the retries of poor succeed
              description: &low The provider is down, or the group retries too soon or what cannot succeed.
          - exp_labels: {job: d, policy_group: failing, severity: warning}
            exp_annotations: {summary: Only 0% of the retries of failing succeed, description: *low}

  - name: exhausted calls add up over replicas and groups
    interval: 15s
    input_series:
      - {series: 'dsh_retry_max_retries_exceeded_total{job="d", instance="a", policy_group="x"}', values: 0+1x12 14+2x12}
      - {series: 'dsh_retry_max_retries_exceeded_total{job="d", instance="b", policy_group="y"}', values: 0+1x25}
    alert_rule_test:
      - {alertname: DeciderRetriesExhausted, eval_time: 3m, exp_alerts: []}
      - alertname: DeciderRetriesExhausted
        eval_time: 5m
        exp_alerts:
          - exp_labels: {job: d, severity: critical}
            exp_annotations:
              summary: 12 calls used up their retries in the last minute
              description: Applications are getting errors. The dashboard shows which groups.

  - name: success under 80% fires with a scrape each minute
    interval: 1m
    input_series:
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="poor", success="true"}', values: 0+79x15}
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="poor", success="false"}', values: 0+21x15}
      - {series: 'dsh_retry_attempts_total{job="d", policy_group="rare", success="false"}', values: 0+1x15}
    alert_rule_test:
      - {alertname: DeciderRetrySuccessLow, eval_time: 4m, exp_alerts: []}
      - alertname: DeciderRetrySuccessLow
        eval_time: 12m30s
        exp_alerts:
          - exp_labels: {job: d, policy_group: poor, severity: warning}
            exp_annotations: {summary: Only 79% of the retries of poor succeed, description: *low}

  # A real evaluation hardly ever falls on a scrape, so these times are between scrapes.
  - name: one minute of exhausted calls fires with a scrape each minute
    interval: 1m
    input_series:
      - {series: 'dsh_retry_max_retries_exceeded_total{job="d", instance="a", policy_group="x"}', values: 0 4 8 16 16 16}
      - {series: 'dsh_retry_max_retries_exceeded_total{job="d", instance="b", policy_group="y"}', values: 0+4x5}
    alert_rule_test:
      - {alertname: DeciderRetriesExhausted, eval_time: 2m30s, exp_alerts: []}
      - alertname: DeciderRetriesExhausted
        eval_time: 3m30s
        exp_alerts:
          - exp_labels: {job: d, severity: critical}
            exp_annotations:
              summary: 12 calls used up their retries in the last minute
              description: Applications are getting errors. The dashboard shows which groups.
      - {alertname: DeciderRetriesExhausted, eval_time: 4m30s, exp_alerts: []}

  - name: a failed reload fires after a minute with a scrape each 15 s
    interval: 15s
    input_series:
      - {series: 'decider_reload_failing{instance="a", subject="routes"}', values: 0 1+0x8}
    alert_rule_test:
      - {alertname: DeciderReloadFailed, eval_time: 1m, exp_alerts: []}
      - alertname: DeciderReloadFailed
        eval_time: 1m30s
        exp_alerts:
          - exp_labels: {instance: a, subject: routes, severity: warning}
            exp_annotations:
              summary: a cannot reload its routes
              description: The last good version stays in force, but a restart may fail. The replica's log says why.

  - name: a failed reload fires for as long as it lasts
    interval: 1m
    input_series:
      - {series: 'decider_reload_failing{instance="a", subject="policy_file"}', values: 0 1 1 1 1 0 0}
    alert_rule_test:
      - alertname: DeciderReloadFailed
        eval_time: 4m
        exp_alerts:
          - exp_labels: {instance: a, subject: policy_file, severity: warning}
            exp_annotations:
              summary: a cannot reload its policy_file
              description: The last good version stays in force, but a restart may fail. The replica's log says why.
      - {alertname: DeciderReloadFailed, eval_time: 5m, exp_alerts: []}
