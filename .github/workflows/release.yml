# Builds the files of a release, and keeps them as the run's artifacts. It publishes nothing.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      # With Windows' line ends, the model's vocabulary would fail its checksum.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-python@v6
        with: { python-version: "3.12" }
      - run: rustup update --no-self-update stable && pip install maturin
      - run: scripts/wheel.sh
      - run: pip install --no-index target/wheels/*.whl && python -m unittest discover tests/python
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: target/wheels
          if-no-files-found: error

  web:
    needs: wheel
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 22 }
      - run: rustup update --no-self-update stable && make site extension
      - uses: actions/download-artifact@v5
        with: { pattern: wheel-*, path: target/wheels, merge-multiple: true }
      - run: scripts/pack-npm.py target/wheels/*.whl && tests/install/check.sh wheel npm
      - uses: actions/upload-artifact@v4
        with: { name: npm, path: target/npm, if-no-files-found: error }
      - uses: actions/upload-artifact@v4
        with: { name: extension, path: target/extension/*.zip, if-no-files-found: error }
      - uses: actions/upload-artifact@v4
        with: { name: demo, path: dist, if-no-files-found: error }
