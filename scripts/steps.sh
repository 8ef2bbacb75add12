# shellcheck shell=bash
# The steps that quickstart, demo and test share.
# shellcheck source=scripts/packages.sh
. scripts/packages.sh

# answer_help ARGUMENT...: for --help, prints the comment that opens the script, and exits
answer_help() {
    [[ " $* " == *" --help "* || " $* " == *" -h "* ]] || return 0
    sed -n '1d; /^#/!q; s/^# //p' "scripts/${0##*/}"
    exit 0
}

# build_quietly [OPTION...]: the options go to `cmake --build`
build_quietly() {
    provide need_build_packages
    echo "Building in build/, with the log in build/build.log" >&2
    cmake -S . -B build --log-level=WARNING >/dev/null
    cmake --build build --parallel "$(nproc)" "$@" >build/build.log 2>&1 || {
        cat build/build.log >&2
        exit 1
    }
}

# serve_dashboard [OPTION...]
serve_dashboard() {
    local port=8080
    if (exec 3<>/dev/tcp/127.0.0.1/$port) 2>/dev/null; then
        port=0 # it is taken, so any free one
    fi
    printf '\nThe dashboard runs until Ctrl-C, at\n' >&2
    exec build/bin/warpwatch serve --listen "127.0.0.1:$port" "$@"
}
