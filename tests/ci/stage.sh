# shellcheck shell=bash disable=SC2034,SC2119,SC2120
# What the stories share: a temporary $STAGE with a small repository, a real server, and assertions.
set -euo pipefail
shopt -s nullglob
tests=$WW_SOURCE/tests/ci
# shellcheck source=tests/ci/jobs.sh
. "$tests/jobs.sh"
# shellcheck source=tests/ci/slurm.sh
. "$tests/slurm.sh"
[ "$1" != slurm ] || isolate "$@"

unset "${!GIT_@}" "${!GITHUB_@}" "${!CI_@}" "${!WARPWATCH_@}" "${!XDG_@}" "${!SLURM_@}" "${!SBATCH_@}"
STAGE=$(mktemp -d)
export STAGE HOME=$STAGE GPU=H100 PATH=$WW_BIN:$tests:$PATH WARPWATCH_RETRIES=0 GIT_CONFIG_NOSYSTEM=1
token=0123456789-the-secret
server=''
trap '[ -z "$server" ] || kill $server; rm -rf "$STAGE"' EXIT
cd "$STAGE"
touch measured spike options log

fail() {
    tail -n 40 "$STAGE/log" runs/*/*.log
    echo "FAILED at line ${BASH_LINENO[-3]}: $*"
    exit 1
}

# expect STATUS COMMAND...: what it prints goes to the log.
expect() {
    local status=0
    "${@:2}" >"$STAGE/log" 2>&1 || status=$?
    [ $status = "$1" ] || fail "$2 exited with $status, not $1"
}

# says PATTERN [FILE]
says() {
    grep -qE -- "$1" "${2:-$STAGE/log}" || fail "${2:-the log} lacks '$1'"
}

same() {
    [ "$1" = "$2" ] || fail "'$1' is not '$2'"
}

await() {
    local deadline=$((SECONDS + 60))
    while [ $SECONDS -lt $deadline ]; do
        "$@" && return
        sleep 0.05
    done
    fail "waited in vain for $*"
}

sql() {
    warpwatch query --db "$STAGE/warpwatch.db" --csv "$1" | tail -n +2 | tr -d '\r' | paste -sd ' '
}

# The states of the last N runs of my-bench.
measured() {
    tail -n "$1" "$STAGE/measured" | paste -sd ,
}

serve() {
    local address=${url#http://}
    rm -f "$STAGE/url"
    WARPWATCH_TOKEN=$token warpwatch serve --db "$STAGE/warpwatch.db" --listen "${address:-0}" >"$STAGE/url" &
    server=$!
    await test -s "$STAGE/url"
    url=$(head -n 1 "$STAGE/url")
    url=${url%/}
}

stop_server() {
    kill "$server"
    wait "$server"
    server=''
}

origin() {
    git -C "$STAGE/origin" -c user.name=test -c user.email=test@localhost "$@"
}

make_repository() {
    cp -r "$tests/project" origin
    mkdir origin/ci
    cp "$examples/slurm" origin/ci
    origin init -q -b main
    origin add .
    commit
}

# commit [SLOWDOWN]
commit() {
    [ $# = 0 ] || echo "$1" >>"$STAGE/origin/slowdowns"
    origin commit -qa --allow-empty -m "${1:-Nothing that matters} $RANDOM"
}

# check_out [OPTION...]: a CI wipes its folder, and detaches.
check_out() {
    cd "$STAGE"
    rm -rf job
    git clone -q "$@" "file://$STAGE/origin" job
    cd job
    git checkout -q --detach
}

# night STATUS [FILE]
night() {
    check_out
    expect "$1" github "${2:-github-nightly.yml}" secrets_WARPWATCH_TOKEN=$token
}

# Quicker than as many nights. The many series on another device raise the bar for confirming.
make_history() {
    local i
    for i in {1..5}; do
        commit
        (cd "$STAGE/origin" && WARPWATCH_JSON=$STAGE/run$i.json ./my-bench -d 0 2>/dev/null)
    done
    add_many_series "$STAGE"/run?.json
}

add_many_series() {
    cat >"$STAGE/many.json" <<END
{"format": "warpwatch-run/1", "started_at": "2026-03-01T02:00:00Z", "device": {"name": "other"},
 "commit": {"sha": "$(origin rev-parse HEAD)", "branch": "main"},
 "results": [$(seq -s , -f '{"benchmark": "b%g", "samples_ns": [9]}' 600)]}
END
    warpwatch import --db "$STAGE/warpwatch.db" "$STAGE/many.json" "$@" 2>/dev/null
}

# Percent. After that history, one run does not confirm it.
slight=12

# add_program KIND NAME: puts a Google Benchmark program, or a stand-in for nvbench, into the project.
add_program() {
    cp "$WW_BIN/../tests/bin/staged-$1" "$STAGE/origin/$2"
    origin add "$2"
}

sorted() {
    printf '%s\n' "$@" | sort | paste -sd ,
}

forget_measured() {
    seen=$(wc -l <"$STAGE/measured")
}

newly_measured() {
    tail -n "+$((seen + 1))" "$STAGE/measured" | sort | paste -sd ,
}

# measured_again ONCE... AGAIN: since forget_measured, each line ONCE was measured as often as it is
# given, AGAIN at least once more, and nothing else.
measured_again() {
    local extra
    extra=$(comm -3 <(newly_measured | tr , '\n') <(sorted "${@:1:$#-1}" | tr , '\n' | sed /^$/d) | uniq)
    same "$extra" "${*: -1}"
}
