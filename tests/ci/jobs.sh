# shellcheck shell=bash
# Plays the part of the CI systems: each function runs the commands of an example file, as that
# system would in a container without Bash, in the working folder.
# The server is always the test's own, at $url.

examples=$WW_SOURCE/examples/ci
url=''

# The steps of a workflow as a script. In a variable, ${{ a.b }} becomes $a_b.
github_script() {
    awk -v url="$url" '
        { indent = match($0, /[^ ]/) }
        block && (!indent || indent > block) { print; next }
        { block = 0 }
        /^ +[A-Z_]+: / {
            name = substr($1, 1, length($1) - 1)
            sub(/^ +[A-Z_]+: /, "")
            if (name == "WARPWATCH_URL") $0 = url
            if ($1 == "${{") { $0 = "${" $2 "}"; gsub(/\./, "_") }
            print "export " name "=\"" $0 "\""
        }
        /^ +(- )?run: \|/ { block = indent; next }
        sub(/^ +(- )?run: /, "")' "$examples/$1"
}

# github FILE [VARIABLE=VALUE...]
github() {
    local script
    script=$(github_script "$1")
    # shellcheck disable=SC2016
    [[ $script != *'${{'* ]] || fail "$1 pastes an expression into a command"
    env GITHUB_STEP_SUMMARY="$STAGE/summary.md" GITHUB_REPOSITORY=team/library RUNNER_TEMP="$STAGE" \
        GITHUB_SHA="$(git rev-parse -q --verify HEAD 2>/dev/null)" GITHUB_REF_NAME=main "${@:2}" \
        sh -eu -c "$script"
}

# gitlab JOB [VARIABLE=VALUE...]
gitlab() {
    local script
    script=$(awk -v job="$1:" -v url="$url" '
        /^[.a-z]/ { wanted = $1 == job || $1 == ".benchmark:" }
        /^  [a-z]/ { commands = $1 ~ /script:$/ }
        wanted && /^ +[A-Z_]+: / { sub(/:$/, "", $1); print "export " $1 "=" ($1 == "WARPWATCH_URL" ? url : $2) }
        wanted && commands && sub(/^ +- /, "")' "$examples/gitlab-ci.yml")
    env CI_COMMIT_SHA="$(git rev-parse HEAD)" CI_COMMIT_REF_NAME=main "${@:2}" sh -eu -c "$script"
}

cron() {
    sh -c "$(sed -n 's/^[0-9][^ ]*\( [^ ]*\)\{4\} //p' "$examples/crontab")"
}
