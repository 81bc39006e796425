# shellcheck shell=bash
# Shared by the tests of doc/packaging.md's recipes.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
unset MAKEFLAGS MAKELEVEL MFLAGS CFLAGS CXXFLAGS LDFLAGS

export SPECS=$PRIVATE_PREFIX/share/affopt/affopt.specs
cp "$TOP/doc/example.c" .

needs() {
    for program; do
        command -v "$program" >/dev/null || { echo "needs $program"; exit 77; }
    done
}

# Succeeds if the command does, and reports a transformation.
transforms() {
    "$@" >log 2>&1 || { cat log; return 1; }
    grep -q 'optimized: *affopt-' log
}

leaves_alone() {
    "$@" >log 2>&1 || { cat log; return 1; }
    ! grep 'affopt-.*:' log
}

record() {
    perf record --quiet --no-buildid-cache --no-bpf-event --event cpu-clock:u "$@"
}

needs_perf() {
    needs perf
    record --output probe.data true || { echo "perf cannot record here"; exit 77; }
}
