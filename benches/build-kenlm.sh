#!/bin/sh
# Builds the KenLM programs that benches/lm.rs compares with, into FOLDER/bin.
# Needs pip, cmake, a C++ compiler and Boost (program_options, system, thread, test).
set -eu

folder=${1:?usage: benches/build-kenlm.sh FOLDER}
mkdir -p "$folder"
cd "$folder"
python3 -m pip download --quiet --no-deps --no-binary kenlm kenlm==0.3.0
tar -xzf kenlm-0.3.0.tar.gz
cmake -S kenlm-0.3.0 -B . -DCMAKE_BUILD_TYPE=Release
cmake --build . --target query build_binary lmplz
echo "KENLM_BIN=$PWD/bin"
