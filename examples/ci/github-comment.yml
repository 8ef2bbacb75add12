# For .github/workflows/. It keeps the summary of the workflow "Benchmarks" as one comment on the
# pull request. It may write, so it runs none of that request's code, takes only text from its
# artifact, and passes whatever a fork can name through variables.
name: Benchmark comment

on:
  workflow_run:
    workflows: [Benchmarks]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          name: benchmark-summary
          path: artifact
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - env:
          GH_TOKEN: ${{ github.token }}
          OWNER: ${{ github.event.workflow_run.head_repository.owner.login }}
          BRANCH: ${{ github.event.workflow_run.head_branch }}
          SHA: ${{ github.event.workflow_run.head_sha }}
          LOG: ${{ github.event.workflow_run.html_url }}
          MARK: <!-- warpwatch -->
        run: |
          repo=repos/$GITHUB_REPOSITORY
          number=$(gh api -X GET "$repo/pulls" -f head="$OWNER:$BRANCH" \
            --jq 'map(select(.head.sha == env.SHA))[0].number // empty')
          [ -n "$number" ] || exit 0 # it is closed, or has moved on
          summary=$(head -c 65000 artifact/summary.md) || true
          printf '%s\n%s\n\n[Log](%s)\n' "$MARK" "${summary:-The benchmarks gave no verdict.}" "$LOG" >comment.md
          ids=$(gh api --paginate "$repo/issues/$number/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))).id')
          if [ -n "$ids" ]; then
            gh api --silent -X PATCH "$repo/issues/comments/${ids%%[!0-9]*}" -F body=@comment.md
          else
            gh api --silent -X POST "$repo/issues/$number/comments" -F body=@comment.md
          fi
