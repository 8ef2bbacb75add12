# For .github/workflows/. The nightly job for nvbench programs, which stay as they are.
# It needs ci/nightly, warpwatch on the runner, and the secret WARPWATCH_TOKEN.
name: Nightly nvbench

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  benchmark:
    runs-on: [self-hosted, h100]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          filter: blob:none
      - run: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel
      - env:
          WARPWATCH_URL: https://bench.example.org
          WARPWATCH_TOKEN: ${{ secrets.WARPWATCH_TOKEN }}
        run: ci/nightly --nvbench --markdown "$GITHUB_STEP_SUMMARY" build/*.nvbench -- -d 0
