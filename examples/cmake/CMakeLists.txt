# Builds the C examples against an installed or unpacked realrank (docs/installing.md):
#
#     cmake -S examples/cmake -B build -DCMAKE_PREFIX_PATH="$HOME/.local"
#     cmake --build build
cmake_minimum_required(VERSION 3.18)
project(realrank_examples LANGUAGES C)

find_path(REALRANK_HEADERS realrank.h REQUIRED)
# With Microsoft's tools, realrank.dll.lib belongs to the DLL, and realrank.lib is static.
find_library(REALRANK_LIBRARY NAMES realrank.dll realrank REQUIRED)
include_directories(${REALRANK_HEADERS})
link_libraries(${REALRANK_LIBRARY})

add_executable(rank ../rank.c)
add_executable(rerank ../mt/rerank.c)
