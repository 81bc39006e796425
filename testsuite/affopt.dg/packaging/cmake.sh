#!/bin/bash
# The CMake module turns the plugin on for a target, also under LTO.
# shellcheck source=../support/recipes.sh
. "$TOP/testsuite/affopt.dg/support/recipes.sh"

needs cmake
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(example C)
find_package(Affopt REQUIRED)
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
