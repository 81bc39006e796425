#!/bin/sh
# Another GCC than the plugin was built for prints one note and compiles without it.
set -eu
for major in 11 12 13 14 15 16; do
    if [ "$major" != "$GCC_MAJOR" ] && command -v "gcc-$major" >/dev/null; then
        echo 'int x;' >unit.c
        "gcc-$major" -O2 -Werror -fplugin="$PLUGIN" -c unit.c 2>note
        test "$(wc -l <note)" -eq 1
        grep -q "built for GCC $GCC_MAJOR\..* loaded by GCC $major\..*rebuild" note
        exit 0
    fi
done
exit 77
