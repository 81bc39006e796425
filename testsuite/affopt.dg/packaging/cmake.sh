#!/bin/bash
# The CMake module turns the plugin on for a target, also under LTO.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs cmake
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(example C)
find_package(Affopt 0.1 REQUIRED)
add_executable(example example.c)
target_link_libraries(example m)
affopt_enable(example ${ARGUMENTS})
END
build() {
    cmake -B out -DCMAKE_PREFIX_PATH="$PRIVATE_PREFIX" -DCMAKE_C_FLAGS='-O2 -fopt-info-optimized' "$@"
    cmake --build out --clean-first
}

transforms build
transforms build -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
leaves_alone build '-DARGUMENTS=no-fuse;disable'
leaves_alone build -DARGUMENTS= -DAFFOPT=OFF

finds() {
    mkdir -p versions
    printf 'cmake_minimum_required(VERSION 3.19)\nproject(p NONE)\nfind_package(Affopt %s REQUIRED)\n' \
        "$1" >versions/CMakeLists.txt
    rm -rf versions/out
    cmake -S versions -B versions/out -DCMAKE_PREFIX_PATH="$PRIVATE_PREFIX" >log 2>&1
}
for request in '' 0.1...99 "$(sed -n 's/^VERSION := //p' "$TOP/Makefile") EXACT"; do
    finds "$request"
done
for request in 99 '0.0.1 EXACT' '0.0.1...<0.1'; do
    if finds "$request"; then exit 1; fi
    grep -q 'considered but not accepted' log
done
