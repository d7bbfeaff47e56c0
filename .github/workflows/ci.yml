# Tests every change, and publishes the page from main.
# Before the first run, choose "GitHub Actions" as the source under Settings, Pages.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# A run on main may be publishing, so only those of pull requests are cancelled.
concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    # The image has rustup, Chromium, Firefox and shellcheck.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
          cache-dependency-path: app/package-lock.json
      - uses: actions/cache@v4
        with:
          path: |
            .tools
            ~/.cargo/registry
            target
          key: build-${{ runner.os }}-${{ hashFiles('dev', 'Cargo.lock') }}
      - name: Install Graphviz
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends graphviz
      - run: ./dev test
      - run: ./dev package
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/site/planscope

  crates:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build each crate from its package, with the oldest Rust that it claims
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          cargo "+$version" package --locked

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: [test, crates]
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
