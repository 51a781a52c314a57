name: Checks

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # Dependencies change, and their vulnerabilities come to light, without a commit here.
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  linux:
    name: ${{ matrix.environment }} on ${{ matrix.python }}
    runs-on: ubuntu-latest
    # Debian, since Ubuntu has Chromium only as a snap. The init process reaps what a browser leaves.
    container:
      image: python:${{ matrix.python }}
      options: --init
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.10", environment: "py310,py310-install", packages: chromium tesseract-ocr }
          - { python: "3.11", environment: py311, packages: chromium tesseract-ocr }
          - { python: "3.12", environment: py312, packages: chromium tesseract-ocr }
          - { python: "3.13", environment: py313, packages: chromium tesseract-ocr }
          - { python: "3.14", environment: py314, packages: chromium tesseract-ocr }
          - { python: "3.15", environment: "coverage,py315-install", packages: chromium tesseract-ocr }
          - { python: "3.15", environment: stress, packages: chromium tesseract-ocr }
          - { python: "3.15", environment: integration, packages: default-jdk-headless nginx }
          - { python: "3.15", environment: "lint,types" }
          - { python: "3.15", environment: audit }
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The container's root does not own the checkout, which the test of installation clones.
      - run: git config --global --add safe.directory '*'
      - if: matrix.environment == 'integration'
        uses: actions/setup-node@v7
        with:
          node-version: 26
      - if: matrix.packages
        run: apt-get update && apt-get install -y --no-install-recommends ${{ matrix.packages }}
      - run: python -m pip install 'tox>=4.71,<5'
      - run: tox run --skip-missing-interpreters false -e "$ENVIRONMENT"
        env:
          ENVIRONMENT: ${{ matrix.environment }}

  desktop:
    name: network and transports on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python -m pip install 'tox>=4.71,<5'
      - run: tox run -e py315 -- tests/net tests/server
