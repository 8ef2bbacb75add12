# For .github/workflows/, with github-comment.yml and instead of github-pull-request.yml. It builds
# the pull request and its base and runs them alternately, so it needs git, but no server or history.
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
          fetch-depth: 2 # the checkout is a merge, whose first parent is the base
          persist-credentials: false
      - env:
          BUILD: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel
        run: warpwatch ab --markdown --build "$BUILD" --commits HEAD^1 HEAD build/my-bench -- -d 0 >summary.md
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: benchmark-summary
          path: summary.md
