"""Bread and weather

A bakery has noted each day's temperature in °C, and the loaves that it sold.
"""

import numpy as np
import pandas as pd

from helpers import rmse
from helpers.workbook.classroom import Score, Written, exercise


def draw(rng):
    temperature = rng.normal(15, 6, 80).round(1)
    loaves = (300 - rng.uniform(3, 6) * temperature + rng.normal(0, 20, 80)).round()
    return {"days": pd.DataFrame({"temperature": temperature, "loaves": loaves})}


@exercise(
    "bread-slope",
    points=3,
    lesson="06",
    why="Each degree warmer changes the sales by this many loaves.",
    mistakes=[
        (
            lambda days: np.polyfit(days["loaves"], days["temperature"], 1)[0],
            "This line predicts temperature from loaves. Swap the feature and the target.",
        ),
        (
            lambda days: days["temperature"].corr(days["loaves"]),
            "This is the correlation, which has no unit. A slope is in loaves per degree.",
        ),
    ],
)
def slope(days):
    """Return the slope of the least-squares line that predicts `loaves` from `temperature`."""
    return np.polyfit(days["temperature"], days["loaves"], 1)[0]


WRITTEN = [
    Written(
        "bread-cause",
        points=2,
        question="Does warm weather make people buy less bread? What else could explain the slope?",
        rubric=["1 point: a slope alone shows no cause.", "1 point: names a likely third factor."],
    )
]

draw_days = draw


def draw(rng):
    days = draw_days(rng)["days"]
    return {"days": days[:60], "later": days[60:][["temperature"]], "sold": days[60:][["loaves"]]}


@exercise("bread-forecast", points=5)
def forecast(days, later):
    """Return the loaves that you expect to sell on each day of `later`."""
    return np.polyval(np.polyfit(days["temperature"], days["loaves"], 1), later["temperature"])


def score_forecast(result, tables):
    sold = tables["sold"]["loaves"]
    yours, ours = rmse(sold, result), rmse(sold, forecast(tables["days"], tables["later"]))
    return Score(min(1, 1.05 * ours / yours), f"Your RMSE is {yours:.1f}, and ours {ours:.1f}.")


SCORED = {"bread-forecast": score_forecast}
