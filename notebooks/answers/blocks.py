"""Small invented housing tables, on which the labs' steps are checked."""

import numpy as np
import pandas as pd

from helpers.method import practice

VALUE = "median_house_value"

# Few enough rows to follow by hand. As after a shuffle, their labels are not their positions.
TRAIN = pd.DataFrame(
    {
        "total_bedrooms": [100, 200, np.nan, 300, 900, 400],
        "median_income": [2.0, 3.0, 4.0, 8.0, 5.0, 3.0],
        VALUE: [100_000.0, 120_000.0, 300_000.0, 500_000.0, 200_000.0, 260_000.0],
        "ocean_proximity": ["INLAND", "INLAND", "NEAR BAY", "NEAR BAY", "INLAND", "NEAR OCEAN"],
    },
    index=[4, 0, 5, 2, 1, 3],
)
ROWS = pd.DataFrame(
    {
        "total_bedrooms": [np.nan, 500, 700],
        "median_income": [4.0, 2.0, 6.0],
        VALUE: [280_000.0, 90_000.0, 450_000.0],
        "ocean_proximity": ["NEAR BAY", "INLAND", "ISLAND"],
    },
    index=[8, 6, 7],
)


def _with_every_column() -> tuple[pd.DataFrame, pd.DataFrame]:
    blocks = practice.housing(52)
    blocks.loc[::7, "total_bedrooms"] = np.nan
    blocks = blocks.sample(frac=1, random_state=0)
    return blocks.iloc[:38], blocks.iloc[38:]


MORE_TRAIN, MORE_ROWS = _with_every_column()
PAIRS = [(TRAIN, ROWS), (MORE_TRAIN, MORE_ROWS)]
