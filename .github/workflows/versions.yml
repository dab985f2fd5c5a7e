name: Oldest, newest and Colab's releases

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", resolution: lowest-direct }
          - { python: "3.x", resolution: highest }
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv
      - run: uv pip install --system --resolution ${{ matrix.resolution }} -r pyproject.toml --group dev -e .
      - run: workbook fetch
      - run: pytest --ignore tests/test_browser.py # JupyterLab 4 cannot draw ipywidgets 7.

  colab:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install -r .ci/colab.txt hypothesis nbval
      - run: python .ci/colab.py
      - run: workbook fetch
      - run: pytest notebooks
