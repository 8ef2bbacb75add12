# shellcheck shell=bash
# What the scripts share: installing the Debian or Ubuntu packages that are missing.

missing=()

# need_program PROGRAM PACKAGE
need_program() {
    command -v "$1" >/dev/null || missing+=("$2")
}

# need_library PKG_CONFIG_NAME PACKAGE
need_library() {
    pkg-config --exists "$1" 2>/dev/null || missing+=("$2")
}

need_build_packages() {
    need_program cc build-essential
    need_program make make
    need_program cmake cmake
    need_program pkg-config pkg-config
    need_program git git
    need_program npm npm
    need_library sqlite3 libsqlite3-dev
    need_library jansson libjansson-dev
    need_library libmicrohttpd libmicrohttpd-dev
    need_library libcurl libcurl4-openssl-dev
}

install_missing() {
    local as_root=()
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "Please install this system's equivalents of: ${missing[*]}" >&2
        return 1
    fi
    echo "Installing with apt-get: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    missing=()
}
