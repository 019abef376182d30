<!-- For /etc/clickhouse-server/users.d/. Grafana's user can read the views, which hold no text, and nothing else. -->
<clickhouse>
  <profiles>
    <turntree_views>
      <!-- Unlike 1, this lets the data source set its time limit. -->
      <readonly>2</readonly>
    </turntree_views>
  </profiles>
  <users>
    <grafana>
      <password from_env="TURNTREE_SQL_PASSWORD" />
      <profile>turntree_views</profile>
      <networks>
        <ip>::/0</ip>
      </networks>
      <grants>
        <query>GRANT SELECT ON turntree.turn_totals</query>
        <query>GRANT SELECT ON turntree.agent_runs</query>
        <query>GRANT SELECT ON turntree.span_usage</query>
      </grants>
    </grafana>
  </users>
</clickhouse>
