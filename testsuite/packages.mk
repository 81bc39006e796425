# Real packages, built with the plugin. doc/packaging.md describes the variables.

SPECS ?= $(PRIVATE_PREFIX)/share/affopt/affopt.specs

.PHONY: check-packages check-compile-cost

check-packages: private-install
	@plugin/make/dependencies require deb check
	@python3 testsuite/packages/check.py --specs '$(SPECS)' --work '$(CURDIR)/build/packages' \
		$(if $(QUICK),--quick) $(if $(ONCE),--once) $(if $(TABLE),--table '$(TABLE)') $(PACKAGES)

check-compile-cost: private-install
	@plugin/make/dependencies require deb check
	@python3 testsuite/packages/cost.py --specs '$(SPECS)' $(if $(SAMPLE),--sample $(SAMPLE)) \
		$(ARGS) $(PACKAGES)
