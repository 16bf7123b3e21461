name: Accuracy of a pull request

on: pull_request

permissions:
  contents: read

jobs:
  quick:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/validate
      - name: Summarise what changed
        if: ${{ !cancelled() && hashFiles('build/report/summary.md') != '' }}
        run: cat build/report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: build/report

  tests:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        options: ["", "--sanitize address,undefined", "--sanitize thread"]
    steps:
      - uses: actions/checkout@v4
      # The runners' Chromium is a snap, which cannot read the test's directory.
      - run: scripts/test ${{ matrix.options }} --exclude-regex browser

  hosts:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, configurations: native install no_avx2}
          - {runner: ubuntu-24.04, configurations: clang}
          - {runner: ubuntu-24.04-arm, configurations: native install}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: scripts/matrix ${{ matrix.configurations }}
      - if: ${{ failure() }}
        run: tail -n 50 build-hosts/*/log
