// Finds or installs Chromium.
