# Builds the C examples against an installed realrank (docs/installing.md):
#
#     cmake -S examples/cmake -B build -DCMAKE_PREFIX_PATH="$HOME/.local"
#     cmake --build build
cmake_minimum_required(VERSION 3.16)
project(realrank_examples LANGUAGES C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(realrank REQUIRED IMPORTED_TARGET realrank>=0.1)

add_executable(rank ../rank.c)
target_link_libraries(rank PRIVATE PkgConfig::realrank)

add_executable(rerank ../mt/rerank.c)
target_link_libraries(rerank PRIVATE PkgConfig::realrank)
