# Installation and packages. doc/packaging.md lists the installed files.

PREFIX ?= /usr/local
prefix ?= $(PREFIX)
bindir ?= $(prefix)/bin
libdir ?= $(prefix)/lib
datadir ?= $(prefix)/share
mandir ?= $(datadir)/man
docdir ?= $(datadir)/doc/affopt
rpmmacrodir ?= $(prefix)/lib/rpm/macros.d

# The two folders that GCC searches, whatever the prefix. Empty means no link there.
plugindir ?= $(realpath $(GCC_PLUGIN_DIR))
loaderdir ?= $(shell plugin/make/toolchain system-libdir)

LOADER := $(BUILD)/loader/affopt.so
INSTALL_SETTINGS := DESTDIR bindir libdir datadir mandir docdir rpmmacrodir plugindir loaderdir \
	GCC_PLUGIN_DIR PLUGIN LOADER VERSION

.PHONY: install uninstall dist deb rpm

all: $(LOADER)
install: $(PLUGIN) $(LOADER)
install uninstall:
	@$(foreach name,$(INSTALL_SETTINGS),$(name)='$($(name))') plugin/packaging/installer $@

$(LOADER): plugin/packaging/loader.c | have-deps
	@mkdir -p $(@D)
	$(call show,CC,$<)$(HOST_CC) -std=c11 -shared -fPIC $(WARNINGS) $(CPPFLAGS) $(CFLAGS) \
		$(LDFLAGS) $< -Wl,--as-needed -ldl -o $@

dist:
	@plugin/packaging/package dist $(VERSION)

deb rpm: dist have-deps
	@plugin/make/dependencies require $@
	@plugin/packaging/package $@ $(VERSION)
