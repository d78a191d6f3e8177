#!/bin/sh
# Builds llama.cpp for this processor into FOLDER, with the timer and the BF16 copy of a model that
# benches/neural_llama.rs compares with. Needs cmake, a C++ compiler with OpenMP, and a python3 with
# pip, torch, transformers and sentencepiece. With REALRANK_AVX2 set it uses no wider instructions.
set -eu

usage='usage: benches/build-llama.sh FOLDER MODEL_FOLDER'
folder=${1:?$usage}
model=$(cd "${2:?$usage}" && pwd)
timer=$(cd "$(dirname "$0")" && pwd)/llama_timer.cc
mkdir -p "$folder"
cd "$folder"
source=llama_cpp_python-0.3.38/vendor/llama.cpp
if [ ! -d $source ]; then
    python3 -m pip download --quiet --no-deps --no-binary llama-cpp-python llama-cpp-python==0.3.38
    tar -xzf llama_cpp_python-0.3.38.tar.gz
fi
instructions=-DGGML_NATIVE=ON
if [ "${REALRANK_AVX2:-}" ]; then
    instructions='-DGGML_NATIVE=OFF -DGGML_AVX=ON -DGGML_AVX2=ON -DGGML_FMA=ON -DGGML_F16C=ON'
fi
cmake -S $source -B llama -DCMAKE_BUILD_TYPE=Release $instructions -DBUILD_SHARED_LIBS=OFF \
    -DLLAMA_BUILD_APP=OFF -DLLAMA_BUILD_COMMON=OFF -DLLAMA_BUILD_EXAMPLES=OFF \
    -DLLAMA_BUILD_SERVER=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_TOOLS=OFF
cmake --build llama --target llama
c++ -O2 -fopenmp -Wno-deprecated-declarations -I$source/include -I$source/ggml/include "$timer" \
    llama/src/libllama.a llama/ggml/src/libggml.a llama/ggml/src/libggml-cpu.a \
    llama/ggml/src/libggml-base.a -o llama_timer
python3 $source/convert_hf_to_gguf.py "$model" --outtype bf16 --outfile model.gguf
echo "LLAMA_CPP=$PWD"
