# To change a threshold, edit the line under its LIMIT comment and restart Grafana.
# Each query gives text labels and one number. Its `turn_id IN` clause lets ClickHouse skip all older turns.
apiVersion: 1

groups:
  - orgId: 1
    name: turntree
    folder: Turntree
    interval: 1m
    rules:
      - uid: turntree-subagent-errors
        title: Subagent errors
        condition: Limit
        for: 0s
        noDataState: OK
        execErrState: Error
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.subagent_type }} subagents of {{ $labels.vendor }} had {{ $values.A.Value }} errors in 10 minutes'
        data:
          - refId: A
            datasourceUid: turntree-sql
            relativeTimeRange: { from: 600, to: 0 }
            model:
              refId: A
              datasource: { type: grafana-clickhouse-datasource, uid: turntree-sql }
              editorType: sql
              queryType: table
              format: 1
              rawSql: |
                SELECT vendor, agent_name AS subagent_type, sum(errors) AS value
                FROM span_usage
                WHERE role = 'subagent' AND $__timeFilter(last_activity_at)
                  AND turn_id IN (SELECT turn_id FROM turn_totals WHERE last_activity_at >= $__fromTime)
                GROUP BY vendor, subagent_type
                HAVING sum(errors) > 0
          - refId: B
            datasourceUid: turntree-sql
            relativeTimeRange: { from: 600, to: 0 }
            model:
              refId: B
              datasource: { type: grafana-clickhouse-datasource, uid: turntree-sql }
              editorType: sql
              queryType: table
              format: 1
              rawSql: |
                SELECT vendor, agent_name AS subagent_type, sum(tool_calls + ifNull(llm_calls, 0) + api_errors) AS value
                FROM span_usage
                WHERE role = 'subagent' AND $__timeFilter(last_activity_at)
                  AND turn_id IN (SELECT turn_id FROM turn_totals WHERE last_activity_at >= $__fromTime)
                GROUP BY vendor, subagent_type
                HAVING sum(errors) > 0
          - refId: Limit
            datasourceUid: __expr__
            relativeTimeRange: { from: 0, to: 0 }
            model:
              refId: Limit
              datasource: { type: __expr__, uid: __expr__ }
              type: math
              # LIMIT: errors (A), and their share of all calls (B), which keeps a large team's ordinary failures quiet
              expression: $A > 10 && $A > 0.25 * $B

      - uid: turntree-runaway-cost
        title: Runaway subagent (cost)
        condition: Limit
        for: 0s
        noDataState: OK
        execErrState: Error
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.subagent_type }} subagent of {{ $labels.vendor }} is still running and has cost {{ printf "%.2f" $values.A.Value }} USD'
          drill_in: '{{ externalURL }}a/turntree-agents-app/turn/{{ $labels.turn_id }}/agent/{{ $labels.agent_id }}'
        data:
          - refId: A
            datasourceUid: turntree-sql
            relativeTimeRange: { from: 900, to: 0 }
            model:
              refId: A
              datasource: { type: grafana-clickhouse-datasource, uid: turntree-sql }
              editorType: sql
              queryType: table
              format: 1
              rawSql: |
                SELECT vendor, agent_name AS subagent_type, user, turn_id, agent_id, toFloat64(cost_usd) AS value
                FROM agent_runs
                WHERE role = 'subagent' AND outcome = 'open' AND cost_usd IS NOT NULL AND last_activity_at >= $__fromTime
                  AND turn_id IN (SELECT turn_id FROM turn_totals WHERE last_activity_at >= $__fromTime)
                ORDER BY value DESC
                LIMIT 50
          - refId: Limit
            datasourceUid: __expr__
            relativeTimeRange: { from: 0, to: 0 }
            model:
              refId: Limit
              datasource: { type: __expr__, uid: __expr__ }
              type: threshold
              expression: A
              # LIMIT: USD for one run
              conditions: [{ evaluator: { type: gt, params: [10] } }]

      - uid: turntree-runaway-calls
        title: Runaway subagent (calls)
        condition: Limit
        for: 0s
        noDataState: OK
        execErrState: Error
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.subagent_type }} subagent of {{ $labels.vendor }} is still running and has made {{ $values.A.Value }} calls'
          drill_in: '{{ externalURL }}a/turntree-agents-app/turn/{{ $labels.turn_id }}/agent/{{ $labels.agent_id }}'
        data:
          - refId: A
            datasourceUid: turntree-sql
            relativeTimeRange: { from: 900, to: 0 }
            model:
              refId: A
              datasource: { type: grafana-clickhouse-datasource, uid: turntree-sql }
              editorType: sql
              queryType: table
              format: 1
              rawSql: |
                SELECT vendor, agent_name AS subagent_type, user, turn_id, agent_id, tool_calls + ifNull(llm_calls, 0) AS value
                FROM agent_runs
                WHERE role = 'subagent' AND outcome = 'open' AND last_activity_at >= $__fromTime
                  AND turn_id IN (SELECT turn_id FROM turn_totals WHERE last_activity_at >= $__fromTime)
                ORDER BY value DESC
                LIMIT 50
          - refId: Limit
            datasourceUid: __expr__
            relativeTimeRange: { from: 0, to: 0 }
            model:
              refId: Limit
              datasource: { type: __expr__, uid: __expr__ }
              type: threshold
              expression: A
              # LIMIT: model and tool calls in one run
              conditions: [{ evaluator: { type: gt, params: [500] } }]

      - uid: turntree-spend
        title: Spend per hour
        condition: Limit
        for: 0s
        noDataState: OK
        execErrState: Error
        labels: { severity: warning }
        annotations:
          summary: 'Agents cost {{ printf "%.2f" $values.A.Value }} USD in the last hour'
        data:
          - refId: A
            datasourceUid: turntree-sql
            relativeTimeRange: { from: 3600, to: 0 }
            model:
              refId: A
              datasource: { type: grafana-clickhouse-datasource, uid: turntree-sql }
              editorType: sql
              queryType: table
              format: 1
              rawSql: |
                SELECT toFloat64(sum(cost_usd)) AS value
                FROM span_usage
                WHERE cost_usd IS NOT NULL AND $__timeFilter(last_activity_at)
                  AND turn_id IN (SELECT turn_id FROM turn_totals WHERE last_activity_at >= $__fromTime)
                HAVING count() > 0
          - refId: Limit
            datasourceUid: __expr__
            relativeTimeRange: { from: 0, to: 0 }
            model:
              refId: Limit
              datasource: { type: __expr__, uid: __expr__ }
              type: threshold
              expression: A
              # LIMIT: USD in an hour, for everyone together
              conditions: [{ evaluator: { type: gt, params: [500] } }]

      - uid: turntree-user-spend
        title: Spend per hour by one user
        condition: Limit
        for: 0s
        noDataState: OK
        execErrState: Error
        labels: { severity: warning }
        annotations:
          summary: 'The agents of {{ $labels.user }} cost {{ printf "%.2f" $values.A.Value }} USD in the last hour'
        data:
          - refId: A
            datasourceUid: turntree-sql
            relativeTimeRange: { from: 3600, to: 0 }
            model:
              refId: A
              datasource: { type: grafana-clickhouse-datasource, uid: turntree-sql }
              editorType: sql
              queryType: table
              format: 1
              rawSql: |
                SELECT user, toFloat64(sum(cost_usd)) AS value
                FROM span_usage
                WHERE cost_usd IS NOT NULL AND user != '' AND $__timeFilter(last_activity_at)
                  AND turn_id IN (SELECT turn_id FROM turn_totals WHERE last_activity_at >= $__fromTime)
                GROUP BY user
          - refId: Limit
            datasourceUid: __expr__
            relativeTimeRange: { from: 0, to: 0 }
            model:
              refId: Limit
              datasource: { type: __expr__, uid: __expr__ }
              type: threshold
              expression: A
              # LIMIT: USD in an hour, for one user
              conditions: [{ evaluator: { type: gt, params: [100] } }]
