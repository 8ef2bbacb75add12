# For .github/workflows/, with github-comment.yml. It judges a pull request against main's history,
# with no secret and no right to write, and stores nothing.
# A fork's code runs here: use runners that last for one job, and never those of the nightly.
name: Benchmarks

on: pull_request

permissions:
  contents: read

concurrency:
  group: benchmarks-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  benchmark:
    runs-on: [self-hosted, h100-ephemeral]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # to reach the last commit of main that was measured
          filter: blob:none
          persist-credentials: false
      - run: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel
      - env:
          WARPWATCH_URL: https://bench.example.org
        run: warpwatch run --no-store --markdown summary.md build/*-bench -- -d 0
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: benchmark-summary
          path: summary.md
