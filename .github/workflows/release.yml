name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: write

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: ci/portable dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*

  package:
    strategy:
      matrix:
        include:
          - {image: 'debian:12', system: debian12}
          - {image: 'ubuntu:24.04', system: ubuntu24.04}
    runs-on: ubuntu-24.04
    container: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - run: ci/package
      - run: cp build/benchgate_*.deb "benchgate-${{ matrix.system }}-$(uname -m).deb"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: benchgate-*.deb

  publish:
    needs: [build, package]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes benchgate-*
        env:
          GH_TOKEN: ${{ github.token }}
