# Sourced by the scripts that count instructions. Valgrind counts them exactly, where a clock could not tell 2% from noise.

# all_rounds WORKLOAD RUNNER ROUNDS
all_rounds() {
    local report
    report=$(valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=/dev/null \
        "${CARGO_TARGET_DIR:-target}/release/wily-benches" "$1" --runner "$2" --check --rounds "$3" 2>&1) ||
        { echo "$report" >&2 && return 1; }
    sed -n 's/.*I *refs: *//p' <<<"$report" | tr -d ,
}

# later_rounds WORKLOAD RUNNER COUNT: the mean of so many rounds after the first, which leaves out the start-up and the inputs.
later_rounds() {
    local few many
    { read -r few && read -r many; } < <({ all_rounds "$1" "$2" 1 & all_rounds "$1" "$2" $(($3 + 1)) && wait; } | sort -n) &&
        echo $(((many - few) / $3))
}

# one_round WORKLOAD RUNNER: a short round can differ by 1% from run to run, so it is the mean of twenty.
one_round() {
    local count
    count=$(later_rounds "$@" 1) || return
    if ((count < 50000000)); then later_rounds "$@" 20; else echo "$count"; fi
}
