// Finds or installs promtool.
