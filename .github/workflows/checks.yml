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
  tox:
    name: ${{ matrix.environment }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.10", environment: "py310,py310-install" }
          - { python: "3.11", environment: py311 }
          - { python: "3.12", environment: py312 }
          - { python: "3.13", environment: py313 }
          - { python: "3.14", environment: "py314,py314-install" }
          - { python: "3.14", environment: "lint,types" }
          - { python: "3.14", environment: integration }
          - { python: "3.14", environment: audit }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: matrix.environment == 'integration'
        uses: actions/setup-node@v5
        with:
          node-version: 24
      - if: matrix.environment == 'integration'
        run: sudo apt-get update && sudo apt-get install -y default-jdk-headless nginx
      - run: python -m pip install 'tox>=4.20,<5'
      - run: tox run --skip-missing-interpreters false -e "$ENVIRONMENT"
        env:
          ENVIRONMENT: ${{ matrix.environment }}
