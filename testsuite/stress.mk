# The long checks and the benchmark, which doc/testing.md describes. ARGS reaches each script.

STRESS_CHECKS := check-random check-mutants check-gcc check-csmith check-flags \
	check-limits check-memory bench
.PHONY: $(STRESS_CHECKS)

check-random: MODULE := random.run
check-mutants: MODULE := random.mutate
check-gcc: MODULE := stress.gcc_suites
check-csmith: MODULE := stress.csmith
check-flags: MODULE := stress.flags
check-limits: MODULE := stress.limits
check-memory: MODULE := stress.memory
bench: MODULE := bench.run

check-random check-flags: $(COUNTING_PLUGIN)

$(STRESS_CHECKS): affopt.so
	@python3 -m testsuite.$(MODULE) --plugin '$(PLUGIN)' $(ARGS)
