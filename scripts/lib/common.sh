# shellcheck shell=bash
# What the test and benchmark scripts share. Tools that they install go to one folder in the user's cache.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/clipslop-dev
venv=$tools/venv
failed=0
export CLIPSLOP_CACHE=$tools/cache CLIPSLOP_KEYCHAIN=off

fail() {
    failed=$((failed + 1))
    echo "FAIL  $1: $2"
}

# attempt PARTS REASON COMMAND...: runs a set-up step quietly. If it fails, PARTS are skipped, or in CI failed.
attempt() {
    local log
    log=$("${@:3}" 2>&1) && return
    if [[ ${CI:-} == true ]]; then fail "$1" "$2, and CI skips nothing"; else echo "skip  $1: $2"; fi
    tail -n 5 <<<"$log"
    return 1
}

have_python_packages() {
    [[ -x $venv/bin/pip ]] || python3 -m venv --clear "$venv" || return
    local package
    for package; do
        "$venv/bin/pip" show --quiet "$package" || "$venv/bin/pip" install --quiet "$package" || return
    done
}

# have_program PROGRAM CONDA_PACKAGE: from the PATH, else from conda-forge.
PATH=$PATH:$tools/programs/bin
have_program() {
    command -v "$1" && return
    local verb=create
    [[ -d $tools/programs/conda-meta ]] && verb=install
    micromamba "$verb" --quiet --yes --prefix "$tools/programs" --channel conda-forge "$2"
}

# Sets CLIPSLOP_BIN.
build_release() {
    cargo build --locked --release
    local target
    target=$(cargo metadata --no-deps --format-version 1 | sed -E 's/.*"target_directory":"([^"]*)".*/\1/')
    export CLIPSLOP_BIN=$target/release/clipslop
}
