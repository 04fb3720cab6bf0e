groups:
  - name: decider
    rules:
      # It counts failures, because a group with no success has no series for successes.
      # Under 10 retries in the window say too little to page on.
      - alert: DeciderRetrySuccessLow
        expr: |
          1 - sum by (job, policy_group) (increase(dsh_retry_attempts_total{success="false"}[5m]))
            / sum by (job, policy_group) (increase(dsh_retry_attempts_total[5m])) < 0.8
          and sum by (job, policy_group) (increase(dsh_retry_attempts_total[5m])) >= 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Only {{ $value | humanizePercentage }} of the retries of {{ $labels.policy_group }} succeed
          description: The provider is down, or the group retries too soon or what cannot succeed.

      # A window of one minute holds too few samples at Prometheus's default scrape interval. So
      # the rate between the last two samples is used there.
      - alert: DeciderRetriesExhausted
        expr: |
          sum by (job) (
            increase(dsh_retry_max_retries_exceeded_total[1m])
            or 60 * irate(dsh_retry_max_retries_exceeded_total[5m])
          ) > 10
        labels: {severity: critical}
        annotations:
          summary: '{{ $value | printf "%.0f" }} calls used up their retries in the last minute'
          description: Applications are getting errors. The dashboard shows which groups.

      - alert: DeciderReloadFailed
        expr: decider_reload_failing == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reload its {{ $labels.subject }}"
          description: The last good version stays in force, but a restart may fail. The replica's log says why.
