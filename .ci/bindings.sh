# Sourced by most steps: a scratch folder, and ways to install tools, to build Wily and to read the manual.
set -euo pipefail

root=$PWD
cargo_target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
tool_cache=${XDG_CACHE_HOME:-$HOME/.cache}/wily
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
warnings=(-Wall -Wextra -Werror -pedantic)
scenario=$root/tests/bindings/scenario

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Installs whichever of these Debian packages are missing.
need() {
    dpkg -s "$@" >/dev/null 2>&1 || "$root/.ci/install" "$@"
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/output" 2>&1 || { cat "$work/output" && fail "$*"; }
}

# refuses TEXT COMMAND...: it must fail and say so, however it wraps its lines.
refuses() {
    if "${@:2}" >"$work/refusal" 2>&1; then fail "${*:2} was accepted"; fi
    grep -qF -- "$1" <(tr -s ' \n' ' ' <"$work/refusal") || fail "$(cat "$work/refusal")"
}

# from_conda PACKAGE_OR_OPTION...: prints the folder that has these packages of conda-forge, and installs them the first time.
from_conda() {
    local folder=$tool_cache/conda/$(tr -cs 'a-z0-9.\n' - <<<"$*")
    if [ ! -e "$folder/ready" ]; then
        rm -rf "$folder"
        quietly micromamba create -y -p "$folder" -c conda-forge "$@" >&2
        touch "$folder/ready"
    fi
    echo "$folder"
}

# Installs the pinned Python tools that a file lists, and puts them on the path.
python_tools() {
    python3 -c 'import ensurepip' 2>/dev/null || "$root/.ci/install" python3 python3-venv
    local tools=$tool_cache/python-tools
    [ -x "$tools/bin/pip" ] || python3 -m venv --clear "$tools"
    "$tools/bin/pip" install -q --disable-pip-version-check -r "$1"
    export PATH=$tools/bin:$PATH RUFF_NO_CACHE=true MYPY_CACHE_DIR=$tools/mypy-cache
}

# Installs a debug Wily and then moves it to $prefix. The steps share one build.
install_wily() {
    need cmake ninja-build g++
    local build=$cargo_target/cmake
    quietly cmake -S "$root" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Debug -DWILY_CARGO_TARGET_DIR="$cargo_target"
    quietly cmake --build "$build"
    quietly cmake --install "$build" --prefix "$work/installed"
    prefix=$work/moved
    mv "$work/installed" "$prefix"
}

# Keeps what the scenario prints from Rust, for `plays_as_rust`.
play_in_rust() {
    quietly cargo build --profile test --workspace --examples
    for mode in commands driver; do
        "$cargo_target/debug/examples/scenario" $mode "$scenario/scenario.yaml" >"$work/$mode.txt"
    done
    for sign in ' 0 0 eat' ' 1 0 chase 99' ' 2 3 '; do
        grep -q "$sign" "$work/commands.txt" || fail "the scenario no longer gives a command like '$sign'"
    done
    for sign in wind_down failed stopped:14 stopped:15; do
        grep -q $sign "$work/driver.txt" || fail "the scenario no longer makes the driver say $sign"
    done
}

# plays_as_rust MODE PROGRAM...: the same commands, and the same state hash after every tick.
plays_as_rust() {
    "${@:2}" "$1" "$scenario/scenario.yaml" | diff "$work/$1.txt" - || fail "${*:2} differs from Rust"
}

# Prints the first block of code in that language in a page of the manual.
code_of() {
    awk -v fence='```'"$2" 'inside && /^```/ { exit } inside; $0 == fence { inside = 1 }' "$root/docs/$1"
}
