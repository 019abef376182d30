# Example alerts on Turntree's /metrics. Every collector of one store gives the same figures of use, hence the `max`.
groups:
  - name: turntree-agents
    rules:
      - alert: SubagentErrors
        # The share keeps a large team's ordinary failures quiet.
        expr: |
          max by (vendor, subagent_type) (
            turntree_recent_subagent_errors > 10
            and turntree_recent_subagent_errors > 0.25 * turntree_recent_subagent_calls
          )
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.subagent_type }} subagents of {{ $labels.vendor }} had {{ $value }} errors in 10 minutes'

      - alert: RunawaySubagent
        expr: |
          max by (vendor, subagent_type, user, turn_id, agent_id) (
            turntree_running_subagent_cost_usd > 10 or turntree_running_subagent_calls > 500
          )
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.subagent_type }} subagent of {{ $labels.vendor }} is past its limit and still running'
          # Put the address of your collector or your Grafana here.
          drill_in: 'http://localhost:4318/a/turntree-agents-app/turn/{{ $labels.turn_id }}/agent/{{ $labels.agent_id }}'

      - alert: SpendPerHour
        expr: sum(max by (vendor, user) (turntree_hourly_spend_usd)) > 500
        labels: { severity: warning }
        annotations:
          summary: 'Agents cost {{ printf "%.2f" $value }} USD in the last hour'

      - alert: UserSpendPerHour
        expr: sum by (user) (max by (vendor, user) (turntree_hourly_spend_usd{user!=""})) > 100
        labels: { severity: warning }
        annotations:
          summary: 'The agents of {{ $labels.user }} cost {{ printf "%.2f" $value }} USD in the last hour'

  - name: turntree-health
    rules:
      - alert: TurntreeDown
        expr: up{job="turntree"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer, and agents drop what they cannot send'

      - alert: TurntreeStoreDown
        expr: turntree_store_up == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot use its store; /api/v1/status says why'

      - alert: TurntreeQueueGrowing
        expr: turntree_queue_bytes > 512 * 1024 * 1024
        labels: { severity: critical }
        annotations:
          summary: 'The queue of {{ $labels.instance }} is filling; at --queue-mb, ingest is refused'

      - alert: TurntreeCannotRead
        expr: turntree_failed_sessions > 0 or turntree_unread_records{problem="failed"} > 0
        labels: { severity: warning }
        annotations:
          summary: 'Some records could not be read or assembled; /api/v1/status names them'

      - alert: TurntreeForwardingDown
        expr: turntree_forward_up == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} cannot forward'
