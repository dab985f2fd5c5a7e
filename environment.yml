# For conda users: `conda env create`, then `conda activate regression-workbook`, then `workbook`
# or `pytest`. The libraries come from pip, as conda-forge lacks Python 3.15 builds of several.
name: regression-workbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:
      - -e .
      # For the tests and for authors.
      - beautifulsoup4
      - hatchling
      - hypothesis
      - jupytext
      - nbclient
      - nbval
      - pyarrow
      - pytest
      - pytest-xdist
