# For conda users: `conda env create`, then `conda activate regression-workbook`, then `workbook`
# or `pytest`. pyproject.toml holds the version floors, and pip checks them on the last line.
name: regression-workbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - babel
  - beautifulsoup4
  - ipykernel
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - nbformat
  - numpy
  - pandas>=3.0
  - platformdirs
  - pooch
  - python-calamine
  - scikit-learn
  - scipy
  - seaborn-base
  - tqdm
  # For the tests and for authors.
  - hatchling
  - hypothesis
  - jupytext
  - nbclient
  - nbval
  - openpyxl
  - pytest
  - pip
  - pip:
      - -e .
