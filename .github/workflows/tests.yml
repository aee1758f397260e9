name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
          check-latest: true
      - uses: actions/setup-node@v6
        with:
          node-version: "26"
      - name: Allow the loopback-only namespace of the end-to-end tests
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install ffmpeg, which takes root
        run: sudo scripts/programs
      - run: .ci/run
