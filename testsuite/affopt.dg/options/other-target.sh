#!/bin/sh
# A GCC of the same release for another target prints one note and compiles without the plugin.
set -eu

# Hands the plugin this compiler's version, as one that was configured for another target would.
cat >relay.c <<'END'
#include <dlfcn.h>
struct version { const char *release, *date, *phase, *revision, *configuration; };
int plugin_is_GPL_compatible;
int plugin_init(void *arguments, struct version *running)
{
    struct version other = *running;
    other.configuration = "configure --target=vax-linux-gnu --enable-plugin";
    int (*init)(void *, struct version *) = dlsym(dlopen(PLUGIN, RTLD_NOW), "plugin_init");
    return init(arguments, &other);
}
END
$CC -shared -fPIC -DPLUGIN="\"$PLUGIN\"" relay.c -ldl -o relay.so
$CC -O2 -fplugin=./relay.so -fopt-info -S "$TOP/doc/example.c" 2>log
test "$(grep -c affopt log)" -eq 1
grep -q 'loaded by GCC .*vax-linux-gnu), .*rebuild' log
