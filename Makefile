# Builds affopt.so for the GCC that CC names. README.md lists the targets.

VERSION := 0.1.0

ifeq ($(origin CC),default)
CC := gcc
endif
sibling = $(shell plugin/make/toolchain sibling $(1) $(CC))
ifeq ($(origin CXX),default)
CXX := $(call sibling,g++)
endif
ifeq ($(origin FC),default)
FC := $(call sibling,gfortran)
endif
export CC CXX FC
MAKEFLAGS += --no-print-directory

CFLAGS ?= -O2 -g1
CXXFLAGS ?= -O2 -g1

ifneq ($(filter deps,$(MAKECMDGOALS)),)
# The other goals get a make of their own, which sees what has just been installed.
.PHONY: $(MAKECMDGOALS)
deps:
	@plugin/make/dependencies install build check $(filter lint deb rpm,$(MAKECMDGOALS)) \
		$(if $(filter check-packages check-compile-cost check-release,$(MAKECMDGOALS)),deb) \
		$(if $(filter check-install check-release,$(MAKECMDGOALS)),recipes) \
		$(if $(filter check-csmith check-release,$(MAKECMDGOALS)),csmith) \
		$(if $(filter bench-packages,$(MAKECMDGOALS)),bench) \
		$(if $(filter check-hosts check-release,$(MAKECMDGOALS)),hosts)
	@$(if $(filter-out deps,$(MAKECMDGOALS)),$(MAKE) $(filter-out deps,$(MAKECMDGOALS)))
$(filter-out deps,$(MAKECMDGOALS)): deps
	@:
else
include plugin/make/build.mk
include plugin/packaging/install.mk
include $(wildcard testsuite/*.mk)
endif
