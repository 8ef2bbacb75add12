# For .github/workflows/. Each GPU's job stores, reruns and judges its own results.
# The programs may be nvbench's, Google Benchmark's or the harness's.
# It needs warpwatch on the runners, and the secret WARPWATCH_TOKEN.
name: Nightly benchmarks

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  benchmark:
    strategy:
      fail-fast: false
      matrix:
        gpu: [h100, h200]
    runs-on: [self-hosted, "${{ matrix.gpu }}"]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # ancestry orders the nights, and gives a change its range of commits
          filter: blob:none
      - run: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel
      - env:
          WARPWATCH_URL: https://bench.example.org
          WARPWATCH_TOKEN: ${{ secrets.WARPWATCH_TOKEN }}
        run: warpwatch run --markdown "$GITHUB_STEP_SUMMARY" build/*-bench -- -d 0
