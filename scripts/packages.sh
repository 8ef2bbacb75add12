# shellcheck shell=bash
# Installs what the scripts need: with apt-get where that can serve, and otherwise from conda-forge
# into build-env/, which needs no root.

missing=()

# need_program PROGRAM PACKAGE
need_program() {
    command -v "$1" >/dev/null || missing+=("$2")
}

# need_version PROGRAM OLDEST PACKAGE
need_version() {
    local found
    found=$("$1" --version 2>/dev/null | grep -oE -m1 '[0-9]+(\.[0-9]+)+') &&
        printf '%s\n' "$2" "$found" | sort -VC || missing+=("$3")
}

# need_library PKG_CONFIG_CONDITION PACKAGE
need_library() {
    pkg-config --exists "$1" 2>/dev/null || missing+=("$2")
}

need_build_packages() {
    need_program cc build-essential
    need_program make make
    need_version cmake 3.22 cmake
    need_program pkg-config pkg-config
    need_program git git
    if [ ! -d web/bundle ]; then # a source package brings the dashboard
        need_version node 18 nodejs
        need_program npm npm
    fi
    need_library 'sqlite3 >= 3.37' libsqlite3-dev
    need_library 'jansson >= 2.13' libjansson-dev
    need_library 'libmicrohttpd >= 0.9.75' libmicrohttpd-dev
    need_library 'libcurl >= 7.66' libcurl4-openssl-dev
}

# is_met NEEDS: calls that function, which fills `missing`
is_met() {
    missing=()
    "$1"
    [ ${#missing[@]} = 0 ]
}

install_with_apt() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    command -v apt-get >/dev/null && command -v "${as_root[0]:-apt-get}" >/dev/null || return 1
    echo "Installing with apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Some packages, such as compilers, bring scripts that set further variables.
activate_environment() {
    local script
    export CONDA_PREFIX=$PWD/build-env PATH=$PWD/build-env/bin:$PATH
    set +eu
    for script in build-env/etc/conda/activate.d/*.sh; do
        # shellcheck source=/dev/null
        [ ! -f "$script" ] || . "$script" >/dev/null
    done
    set -eu
}

install_with_conda() {
    local create
    if command -v micromamba >/dev/null; then
        create=(micromamba create --yes)
    elif command -v conda >/dev/null; then
        create=(conda env create)
    else
        return 1
    fi
    echo "Missing or too old: ${missing[*]}. Installing from conda-forge into build-env/." >&2
    if ! "${create[@]}" --quiet --prefix "$PWD/build-env" --file environment.yml >&2; then
        rm -rf build-env
        return 1
    fi
    rm -f build/CMakeCache.txt # it would still name the system's compiler and libraries
}

# Puts the tools for Python on PATH, after the machine's own. Debian has neither ruff nor the build
# backend, so they come from conda-forge, into build-python/.
provide_python_tools() {
    local conda
    PATH=$PATH:$PWD/build-python/bin
    [ ! -d build-python ] || return 0
    conda=$(command -v micromamba || command -v conda) || return 1
    echo "Installing the tools for Python from conda-forge into build-python/." >&2
    "$conda" create --yes --quiet --prefix "$PWD/build-python" --override-channels --channel conda-forge \
        python=3.12 pip pytest mypy ruff scikit-build-core >&2 && return
    rm -rf build-python
    return 1
}

# try_apt NEEDS: succeeds if they are met, if need be after installing
try_apt() {
    is_met "$1" || { install_with_apt && is_met "$1"; }
}

need_test_packages() {
    need_build_packages
    need_program c++ g++
    need_program sqlite3 sqlite3
    need_program jq jq
    need_library cmocka libcmocka-dev
    need_library benchmark libbenchmark-dev
}

# provide NEEDS: meets them, or says what to do and exits
provide() {
    [ -d build-env ] || try_apt "$1" || install_with_conda || true
    [ ! -d build-env ] || activate_environment
    is_met "$1" && return
    echo "Missing or too old, by Debian's names: ${missing[*]}" >&2
    if [ -d build-env ]; then
        echo "Delete build-env/ and try again." >&2
    else
        echo "Install those, or put micromamba or conda on PATH: neither needs root." >&2
    fi
    echo "docs/reference/installing.md has the versions." >&2
    exit 1
}
