name: Accuracy of a release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        index: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup && cmake --build build --target ulpgate
      - run: build/bin/ulpgate run --depth full --shard ${{ matrix.index }}/4 --out shard
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.index }}
          path: shard/results.json

  gate:
    needs: shard
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup && cmake --build build --target ulpgate
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: build/bin/ulpgate report shards/* --out report
      - run: cat report/summary.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: report
      - run: build/bin/ulpgate gate report --require full
