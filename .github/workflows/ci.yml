# Tests on real machines, and makes a release of each tag. The logic is in .ci/, where it can be
# run by hand. .ci/run is not among it, since that needs the evaluation data.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    env:
      CARGO_PROFILE_TEST_OPT_LEVEL: 1
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: Swatinem/rust-cache@v2
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: cargo test --locked --no-fail-fast
      - name: Test the C caller and Python
        if: runner.os != 'Windows'
        env:
          REALRANK_BUILD: target/debug
        run: |
          pip install --constraint .ci/requirements.txt nltk pandas pydelphin pytest
          cargo build --locked --profile test
          tests/bindings/run
          bindings/python/test

  package:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install --requirement .ci/package-requirements.txt
      - run: .ci/package ${{ matrix.target }} dist
      - run: .ci/try-packages dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: sudo apt-get update && sudo apt-get install --yes libjna-java
      - run: .ci/jar dist
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        # A tag that differs from the packages' version finds no files.
        run: gh release create --draft "$GITHUB_REF_NAME" dist/realrank-"${GITHUB_REF_NAME#v}"[-.]*
