# Compiles the plugin. Each set of compilers and flags has its own folder under build/.

GCC_VERSION := $(shell $(CC) -dumpfullversion 2>/dev/null)
GCC_MAJOR := $(firstword $(subst ., ,$(GCC_VERSION)))
GCC_PLUGIN_DIR := $(shell $(CC) -print-file-name=plugin 2>/dev/null)

# The plugin runs inside the compiler, so a cross compiler cannot compile its own.
IS_CROSS := $(shell plugin/make/toolchain is-cross $(CC))
HOST_CC ?= $(if $(IS_CROSS),gcc,$(CC))
HOST_CXX ?= $(if $(IS_CROSS),g++,$(CXX))

# A warning stops only a developer's build: a checkout, on the reference compiler.
WERROR ?= $(and $(wildcard .git),$(filter 12,$(GCC_MAJOR)),-Werror)

SETTINGS := $(strip $(CC) $(filter-out $(CC),$(HOST_CC)) $(HOST_CXX)) $(CPPFLAGS) $(CFLAGS) $(CXXFLAGS) $(LDFLAGS) $(VERSION)
SETTINGS_SUM := $(firstword $(shell echo '$(subst ',,$(SETTINGS))' | cksum))
BUILD := build/gcc-$(GCC_VERSION)-$(SETTINGS_SUM)
PLUGIN := $(BUILD)/affopt.so

ifndef ISL_LIBS
ISL_CFLAGS := $(shell plugin/make/toolchain isl-cflags $(HOST_CC))
ISL_LIBS := $(shell plugin/make/toolchain isl-libs $(HOST_CC))
endif

WARNINGS := -Wall -Wextra $(WERROR)
SHARED_FLAGS := -Iinclude -DAFFOPT_VERSION='"$(VERSION)"' -fPIC -fvisibility=hidden
CORE_FLAGS := -std=c11 $(SHARED_FLAGS) -Iplugin/core $(ISL_CFLAGS)
LAYER_FLAGS := $(SHARED_FLAGS) -isystem $(GCC_PLUGIN_DIR)/include $(ISL_CFLAGS) \
	-fno-rtti -fno-exceptions

# Loading the shared C++ library would cost every compilation millions of instructions.
STATIC_RUNTIME ?= $(if $(filter /%,$(shell $(HOST_CXX) -print-file-name=libstdc++.a)),\
	-static-libstdc++ -static-libgcc)

CORE_SOURCES := $(sort $(shell find plugin/core -name '*.c'))
LAYER_SOURCES := $(sort $(wildcard plugin/gcc/*.cc))
OBJECTS := $(patsubst %,$(BUILD)/%.o,$(CORE_SOURCES) $(LAYER_SOURCES))

# `make V=1` shows whole commands.
show = $(if $(V),,@echo '  $(1) $(2)';)

.PHONY: all plugin clean have-deps FORCE
.DELETE_ON_ERROR:

all: affopt.so
plugin: $(PLUGIN)

# The copy follows the compiler last asked for, which time stamps cannot tell.
affopt.so: $(PLUGIN) FORCE
	@cmp -s $< $@ || { cp $< $@.new && mv $@.new $@; }

link_plugin = $(call show,LINK,$@)$(HOST_CXX) -shared $(CXXFLAGS) $(LDFLAGS) -Wl,--as-needed \
	-Wl,--version-script=plugin/make/exports.map -o $@ $(1) $(ISL_LIBS) $(STATIC_RUNTIME)

$(PLUGIN): $(OBJECTS) $(BUILD)/objects plugin/make/exports.map
	$(call link_plugin,$(OBJECTS))

# Relinks when a source file is removed.
$(BUILD)/objects: FORCE | have-deps
	@mkdir -p $(@D); echo $(OBJECTS) | cmp -s - $@ || echo $(OBJECTS) >$@

$(BUILD)/%.c.o: %.c | have-deps
	@mkdir -p $(@D)
	$(call show,CC,$<)$(HOST_CC) $(CORE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP \
		-c $< -o $@

# References to GCC are made weak, so that another GCC can load the plugin and hear what is wrong.
OBJCOPY ?= objcopy
STRONG_SYMBOLS := ao_* __* _ZSt* _ZNSt* _ZNKSt* _ZNSa* _Zn* _Zd*
$(BUILD)/%.cc.o: %.cc | have-deps
	@mkdir -p $(@D)
	$(call show,CXX,$<)$(HOST_CXX) $(LAYER_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS) -fno-lto \
		-MMD -MP -c $< -o $@
	@$(OBJCOPY) --wildcard $(STRONG_SYMBOLS:%=-W '!%') -W '*' $@

have-deps:
	@ISL_CFLAGS='$(ISL_CFLAGS)' plugin/make/dependencies require build

clean:
	rm -rf build affopt.so

-include $(OBJECTS:.o=.d)
