# Cases for `promtool test rules`. Two collectors of one store report the same figures.
rule_files: [../provisioning/prometheus/rules.yml]

tests:
  - input_series:
      - { series: 'turntree_recent_subagent_errors{instance="a",vendor="v",subagent_type="failing"}', values: '20' }
      - { series: 'turntree_recent_subagent_calls{instance="a",vendor="v",subagent_type="failing"}', values: '40' }
      - { series: 'turntree_recent_subagent_errors{instance="b",vendor="v",subagent_type="failing"}', values: '20' }
      - { series: 'turntree_recent_subagent_calls{instance="b",vendor="v",subagent_type="failing"}', values: '40' }
      - { series: 'turntree_recent_subagent_errors{instance="a",vendor="v",subagent_type="busy"}', values: '300' }
      - { series: 'turntree_recent_subagent_calls{instance="a",vendor="v",subagent_type="busy"}', values: '9000' }
      - series: 'turntree_running_subagent_calls{vendor="v",subagent_type="loop",turn_id="t",agent_id="a"}'
        values: '600'
      - series: 'turntree_running_subagent_cost_usd{vendor="v",subagent_type="loop",turn_id="t",agent_id="a"}'
        values: '2'
      - { series: 'turntree_hourly_spend_usd{instance="a",vendor="v",user="u"}', values: '300' }
      - { series: 'turntree_hourly_spend_usd{instance="b",vendor="v",user="u"}', values: '300' }
    alert_rule_test:
      - alertname: SubagentErrors
        eval_time: 0m
        exp_alerts:
          - exp_labels: { severity: warning, vendor: v, subagent_type: failing }
            exp_annotations: { summary: failing subagents of v had 20 errors in 10 minutes }
      - alertname: RunawaySubagent
        eval_time: 0m
        exp_alerts:
          - exp_labels: { severity: warning, vendor: v, subagent_type: loop, turn_id: t, agent_id: a }
            exp_annotations:
              summary: The loop subagent of v is past its limit and still running
              drill_in: http://localhost:4318/a/turntree-agents-app/turn/t/agent/a
      - { alertname: SpendPerHour, eval_time: 0m, exp_alerts: [] }
      - alertname: UserSpendPerHour
        eval_time: 0m
        exp_alerts:
          - exp_labels: { severity: warning, user: u }
            exp_annotations: { summary: The agents of u cost 300.00 USD in the last hour }
