# For .github/workflows/, with github-comment.yml and instead of github-pull-request.yml. It builds
# the pull request and its base and runs them in turns, so it needs no server and no history.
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
      - run: |
          git worktree add --force --detach "$RUNNER_TEMP/base" HEAD^1
          for tree in "$RUNNER_TEMP/base" .; do
            cmake -S "$tree" -B "$tree/build" -DCMAKE_BUILD_TYPE=Release
            cmake --build "$tree/build" --parallel
          done
      - run: | # each in its own tree, or both would read the pull request's kernels and tunings
          set -o pipefail
          warpwatch ab --markdown "cd '$RUNNER_TEMP/base' && build/my-bench -d 0" 'build/my-bench -d 0' |
            tee summary.md "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: benchmark-summary
          path: summary.md
