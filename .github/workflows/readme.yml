# Runs the README's commands as a newcomer would. `.ci/run` holds the full checks, for Debian.
name: README

on: [push, pull_request]

permissions:
  contents: read

jobs:
  commands:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python run.py scan --example
      - run: python run.py check RYB YBR
      - run: python run.py review vision/gawp/web/table/demo.mp4 --deck 21 --out "$RUNNER_TEMP/report"
      - name: The pages of play and demo answer
        run: |
          port=8640
          for command in play demo; do
            port=$((port + 1))
            python run.py "$command" --no-open --port "$port" &
            curl --fail --silent --retry 30 --retry-delay 1 --retry-connrefused "http://127.0.0.1:$port/" > /dev/null
            kill $!
          done
      - run: python run.py test
