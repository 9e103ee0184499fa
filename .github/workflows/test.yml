name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.x"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install the RGBDS that built the committed ROM
        run: |
          mkdir -p .tools/rgbds/bin
          release="https://github.com/gbdev/rgbds/releases/download/v$(cat isaac/rgbds-version.txt)"
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/rgbds.tar.xz" \
            "$release/rgbds-linux-x86_64.tar.xz"
          tar --extract --file "$RUNNER_TEMP/rgbds.tar.xz" --directory .tools/rgbds/bin
      - uses: actions/cache@v4
        with:
          path: ~/.cache/gbcore-roms
          key: roms-${{ hashFiles('tests/conformance/download.py') }}
      - name: Download the test ROMs
        run: make roms ARGS="--without database"
      - name: Lint, test and check conformance
        run: .ci/run
      - name: Test with the oldest dependencies
        if: matrix.python == '3.11'
        run: make lowest
