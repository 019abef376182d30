// Builds the Grafana plugin and the built-in viewer.
