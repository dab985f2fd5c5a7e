"""The house-value model that lesson 14 builds, one idea at a time."""

import pandas as pd

from anytable.model.fitting import fit_model
from anytable.model.model import Model
from anytable.model.parts import saved_as
from helpers.method.features.categories import Category
from helpers.method.features.encoder import Step, requires
from helpers.method.features.neighbours import Neighbours
from helpers.method.features.numeric import Bumps, Feature, Number, ratio

TARGET = "median_house_value"
PLACE = ["latitude", "longitude"]
TRAITS = ["median_income", "people_per_home", "rooms_per_home", "bedroom_share"]


@saved_as("housing ratios")
@requires("total_rooms", "total_bedrooms", "population", "households")
def add_ratios(blocks: pd.DataFrame) -> pd.DataFrame:
    """Turn a block group's totals into descriptions of its typical home."""
    return blocks.assign(
        rooms_per_home=ratio(blocks["total_rooms"], blocks["households"]),
        people_per_home=ratio(blocks["population"], blocks["households"]),
        bedroom_share=ratio(blocks["total_bedrooms"], blocks["total_rooms"]),
    )


def housing_steps() -> list[Step]:
    """Return the steps that add the ratios, then three kinds of neighbour."""
    place = ["latitude", "longitude"]
    skewed = ["median_income", "people_per_home", "rooms_per_home", "bedroom_share"]
    traits = [*(Number(name, log=True) for name in skewed), Number("housing_median_age")]
    return [
        add_ratios,
        Neighbours(place, traits, sizes=[3, 10, 30], prefix="near"),
        Neighbours(place, traits, sizes=[3, 10], likeness=0.02, prefix="similar"),
        Neighbours(place, traits, sizes=[10, 30], likeness=0.1, prefix="alike"),
    ]


def housing_ideas() -> dict[str, list[Feature]]:
    """Return the features of `fit_housing`, grouped by the idea behind them."""
    near = ["near_3", "near_10", "near_30"]
    alike = ["similar_3", "similar_10", "alike_10", "alike_30"]

    def prices(groups: list[str]) -> list[Feature]:
        return [Number(f"{group}_target", name="neighbours' values") for group in groups]

    def traits(groups: list[str]) -> list[Feature]:
        names = [f"{group}_{t}" for group in groups for t in [*TRAITS, "housing_median_age"]]
        spacing = [Number(f"{group}_distance", log=True, name="remoteness") for group in groups]
        return [*(Number(name, name="neighbours' traits") for name in names), *spacing]

    axes = [Number(name, log=True) for name in TRAITS[:3]]
    axes += [Number(name, log=True, scale=0.5) for name in ["bedroom_share", "households"]]
    axes += [Number(name) for name in [*PLACE, "near_10_median_income"]]
    axes += [Number("housing_median_age", scale=0.7), Number("similar_10_target", scale=2)]
    axes += [Number("near_30_distance", log=True, scale=0.7)]
    return {
        "ratios, logs and bends": [
            *(Number(name, log=True, bends=5) for name in [*TRAITS, "households"]),
            Number("housing_median_age", bends=5),
            *(Number(name, bends=8, name="place") for name in PLACE),
            Category("ocean_proximity", name="place"),
        ],
        "neighbours' values": prices(near),
        "neighbours' residuals": traits(near),
        "similar neighbours": prices(alike) + traits(alike),
        "bumps": [Bumps(axes, landmarks=700, width=2.5, scale=3, name="combinations (bumps)")],
    }


def fit_housing(train: pd.DataFrame) -> Model:
    """Fit the course's best model of ``median_house_value`` to rows from `load_housing`."""
    features = [feature for idea in housing_ideas().values() for feature in idea]
    return fit_model(train, TARGET, features, steps=housing_steps(), limits=(0, None))
