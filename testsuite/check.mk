# `make check` and its kin. testsuite/README.md describes its variables.

PRIVATE_PREFIX := $(CURDIR)/$(BUILD)/prefix
LEVELS ?= -O2 -O3
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -ffunction-sections \
	-fdata-sections

# Unit tests are built only for a run that may select them.
ifneq ($(if $(filter-out -%,$(TESTS)),$(filter unit%,$(TESTS)),all),)
ifeq ($(filter -unit -unit/,$(TESTS)),)
UNIT_PROGRAMS := $(patsubst testsuite/%.c,$(BUILD)/%,$(wildcard testsuite/unit/*.c))
endif
endif
SANITIZED_OBJECTS := $(CORE_SOURCES:%=$(BUILD)/sanitized/%.o)
COUNTING_PLUGIN := $(BUILD)/counting/affopt.so
GUARD_COUNTER := $(BUILD)/testsuite/random/count-guards.cc.o

.PHONY: check run-tests have-check-deps private-install check-versions check-isl-names \
	check-hosts check-install lint demo

check: affopt.so run-tests

run-tests: private-install $(BUILD)/heap-counter.so $(COUNTING_PLUGIN) $(UNIT_PROGRAMS) \
		| have-check-deps
	@TOP='$(CURDIR)' PLUGIN='$(CURDIR)/$(PLUGIN)' GCC_MAJOR=$(GCC_MAJOR) \
		RESULTS='$(CURDIR)/$(BUILD)/check' BASELINES='$(CURDIR)/$(BUILD)/baselines' \
		PRIVATE_PREFIX='$(PRIVATE_PREFIX)' HEAP_COUNTER='$(CURDIR)/$(BUILD)/heap-counter.so' \
		UNIT_PROGRAMS='$(abspath $(UNIT_PROGRAMS))' TESTS='$(TESTS)' LEVELS='$(LEVELS)' \
		TEST_FLAGS='$(TEST_FLAGS)' OUTPUTS_ONLY='$(OUTPUTS_ONLY)' EMULATOR='$(EMULATOR)' \
		SKIP_UNPORTABLE='$(SKIP_UNPORTABLE)' testsuite/run

private-install: $(PLUGIN) $(LOADER)
	@MAKEFLAGS= $(MAKE) -s install BUILD='$(BUILD)' prefix='$(PRIVATE_PREFIX)' DESTDIR= plugindir= \
		loaderdir= -o '$(PLUGIN)' -o '$(LOADER)' >/dev/null

have-check-deps:
	@plugin/make/dependencies require check

$(BUILD)/heap-counter.so: testsuite/lib/heap-counter.c | have-deps
	@mkdir -p $(@D)
	$(call show,CC,$<)$(CC) -O2 -shared -fPIC $< -o $@

# The plugin again, for the random programs that count which side of each guard runs.
$(COUNTING_PLUGIN): $(PLUGIN) $(GUARD_COUNTER)
	@mkdir -p $(@D)
	$(call link_plugin,$(OBJECTS) $(GUARD_COUNTER) -Xlinker --wrap=ao_build_end)

$(BUILD)/sanitized/%.c.o: %.c | have-deps
	@mkdir -p $(@D)
	$(call show,CC,$< (sanitized))$(HOST_CC) $(CORE_FLAGS) $(SANITIZE) -MMD -MP -c $< -o $@

$(BUILD)/sanitized/core.a: $(SANITIZED_OBJECTS) $(BUILD)/objects
	@rm -f $@; $(AR) qcs $@ $(SANITIZED_OBJECTS)

# Unreached code is dropped, so a test defines only those functions of the GCC layer that it needs.
$(BUILD)/unit/%: $(BUILD)/sanitized/testsuite/unit/%.c.o $(BUILD)/sanitized/core.a
	@mkdir -p $(@D)
	$(call show,LINK,$@)$(HOST_CC) $(SANITIZE) -Wl,--gc-sections,--allow-shlib-undefined $^ \
		$(ISL_LIBS) -lm -o $@

.PRECIOUS: $(BUILD)/sanitized/%.c.o
-include $(SANITIZED_OBJECTS:.o=.d) $(GUARD_COUNTER:.o=.d) \
	$(wildcard $(BUILD)/sanitized/testsuite/unit/*.d)

check-isl-names: $(PLUGIN)
	@testsuite/check-isl-names $< "$$($(CC) -print-prog-name=cc1)"

check-versions:
	+@testsuite/check-versions $(GCCS)

check-hosts:
	@plugin/make/dependencies require hosts
	+@TESTS='$(TESTS)' testsuite/check-hosts $(HOSTS)

check-install:
	@plugin/make/dependencies require recipes
	@testsuite/check-install $(VERSION)

lint: have-deps
	@plugin/make/dependencies require lint
	@CORE_FLAGS='$(subst ',,$(CORE_FLAGS))' LAYER_FLAGS='$(subst ',,$(LAYER_FLAGS))' .ci/lint

demo: affopt.so
	@testsuite/demo ./affopt.so build/demo
