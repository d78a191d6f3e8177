#!/bin/sh
# Builds the KenLM programs that benches/lm.rs compares with, into FOLDER/bin.
# Needs pip, cmake, a C++ compiler and Boost (program_options, system, thread, test).
set -eu

folder=${1:?usage: benches/build-kenlm.sh FOLDER}
timer=$(cd "$(dirname "$0")" && pwd)/kenlm_timer.cc
mkdir -p "$folder"
cd "$folder"
if [ ! -d kenlm-0.3.0 ]; then
    python3 -m pip download --quiet --no-deps --no-binary kenlm kenlm==0.3.0
    tar -xzf kenlm-0.3.0.tar.gz
    # As a target of KenLM's own build, the timer gets the same flags and libraries.
    cat >> kenlm-0.3.0/CMakeLists.txt <<'END'
add_executable(kenlm_timer kenlm_timer.cc)
target_link_libraries(kenlm_timer kenlm)
END
fi
cp "$timer" kenlm-0.3.0/
cmake -S kenlm-0.3.0 -B . -DCMAKE_BUILD_TYPE=Release
cmake --build . --target build_binary lmplz kenlm_timer
echo "KENLM_BIN=$PWD/bin"
