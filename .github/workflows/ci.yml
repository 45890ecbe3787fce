name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, python: "3.10" }
          - { os: ubuntu-24.04-arm, python: "3.12" }
          - { os: macos-15, python: "3.13" }
          - { os: macos-15-intel, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: make setup test
      - run: make setup lint app
        if: matrix.os == 'ubuntu-24.04'
      - name: Run the benchmark from the wheel, away from the checkout
        run: |
          .venv/bin/python -m build --wheel --outdir "$RUNNER_TEMP"
          cd "$RUNNER_TEMP"
          python -m venv installed
          installed/bin/pip install ./kembench-*.whl
          installed/bin/kembench doctor
          installed/bin/kembench run --quick --out results
      - uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.os }}
          path: ${{ runner.temp }}/results

  compare:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: machines
      - name: Join the machines' results into one comparison
        run: |
          make env
          .venv/bin/kembench compare machines/results-* --out comparison
          cat comparison/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: comparison
          path: comparison
