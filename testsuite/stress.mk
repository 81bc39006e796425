# The long checks and the benchmarks, which doc/testing.md describes. ARGS reaches each script.

STRESS_CHECKS := check-random check-mutants check-gcc check-csmith check-flags \
	check-limits check-memory bench bench-packages
.PHONY: $(STRESS_CHECKS) have-bench-deps

check-random: MODULE := random.run
check-mutants: MODULE := random.mutate
check-gcc: MODULE := stress.gcc_suites
check-csmith: MODULE := stress.csmith
check-flags: MODULE := stress.flags
check-limits: MODULE := stress.limits
check-memory: MODULE := stress.memory
bench: MODULE := bench.run
bench-packages: MODULE := bench.packages.run

check-random check-flags: $(COUNTING_PLUGIN)
bench-packages: have-bench-deps

$(STRESS_CHECKS): affopt.so
	@python3 -m testsuite.$(MODULE) --plugin '$(PLUGIN)' $(ARGS)

have-bench-deps:
	@plugin/make/dependencies require bench
