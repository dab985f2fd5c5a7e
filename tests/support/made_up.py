"""A made-up table with every kind of column, whose true rule is known."""

import numpy as np
import pandas as pd


def shops(n=400, seed=0):
    rng = np.random.RandomState(seed)
    size, staff = rng.lognormal(4, 0.5, n).round(1), rng.uniform(1, 20, n).round(1)
    region = rng.choice(["North", "South", "East"], n)
    late, day = rng.rand(n) < 0.2, rng.randint(700, size=n)
    words = rng.choice(["red", "old", "big", "corner", "new", "bright", "quiet"], (n, 3))
    sales = 200 + 2 * size + 40 * (region == "South") + staff * np.where(late, 15, 0.5)
    sales += 30 * (words == "corner").any(axis=1) + 0.05 * day + rng.normal(0, 5, n)
    return pd.DataFrame(
        {
            "id": [f"{number:05}" for number in rng.permutation(n)],
            "size": size,
            "staff": staff,
            "region": region,
            "late": np.where(late, "yes", "no"),
            "opened": pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D"),
            "sign": [" ".join(row) for row in words],
            "sales": sales.round(2),
        }
    )
