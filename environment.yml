# For conda users: `conda env create`, then `conda activate regression-workbook`, then `workbook`
# or `pytest`. pyproject.toml holds the version floors, and pip checks them on the last line.
name: regression-workbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipykernel
  - ipywidgets
  - jinja2
  - joblib
  - jupyterlab
  - latex2mathml
  - matplotlib-base
  - nbconvert-core
  - nbformat
  - numpy
  - openpyxl
  - pandas
  - platformdirs
  - requests
  - scikit-learn
  - scipy
  - seaborn-base
  - statsmodels
  - threadpoolctl
  - tqdm
  # For the tests and for authors.
  - beautifulsoup4
  - hatchling
  - hypothesis
  - jupytext
  - nbclient
  - nbval
  - pyarrow
  - pytest
  - pip
  - pip:
      - python-calamine # conda-forge's release can be too old.
      - -e .
