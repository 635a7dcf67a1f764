# Sourced by the scripts that count instructions. Valgrind counts them exactly, where a clock could not tell 2% from noise.

# all_rounds WORKLOAD RUNNER ROUNDS
all_rounds() {
    local report
    report=$(valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=/dev/null \
        "${CARGO_TARGET_DIR:-target}/release/wily-benches" "$1" --runner "$2" --check --rounds "$3" 2>&1) ||
        { echo "$report" >&2 && return 1; }
    sed -n 's/.*I *refs: *//p' <<<"$report" | tr -d ,
}

# one_round WORKLOAD RUNNER: two rounds less one, which leaves out the start-up and the making of the inputs.
one_round() {
    local one two
    { read -r one && read -r two; } < <({ all_rounds "$@" 1 & all_rounds "$@" 2 && wait; } | sort -n) && echo $((two - one))
}
