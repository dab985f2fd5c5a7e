"""The car-price model that lesson 13 builds, one idea at a time."""

import numpy as np
import pandas as pd

from anytable.model.fitting import fit_model
from anytable.model.model import Model
from anytable.model.parts import saved_as
from anytable.model.spellings import match_headers
from helpers.method.features.categories import Category, Words
from helpers.method.features.encoder import requires
from helpers.method.features.numeric import Feature, HoldLatest, Number, Product
from helpers.method.inputs import as_rows


@saved_as("car era")
@requires("year")
def add_era(cars: pd.DataFrame) -> pd.DataFrame:
    """Mark the cars from before 2001, which are priced on another footing."""
    return cars.assign(era=np.where(cars["year"] <= 2000, "old", "new"))


def car_ideas() -> dict[str, list[Feature]]:
    """Return the features of `fit_cars`, grouped by the idea behind them."""
    power = Number("engine_hp", log=True)
    kinds = ["engine_fuel_type", "engine_cylinders", "transmission_type", "driven_wheels"]
    kinds += ["number_of_doors", "vehicle_size", "vehicle_style"]
    by_era = ["make", "vehicle_style", "engine_cylinders", "driven_wheels", "transmission_type"]
    return {
        "logs and bends": [
            Number("engine_hp", log=True, bends=4),
            Number("city_mpg", log=True),
            Number("highway_mpg", log=True),
            Number("year"),
        ],
        "year as a category": [Category("year")],
        "every kind and tag": [
            *(Category(column) for column in kinds),
            Words("market_category", pattern="[^,]+"),
            Category("market_category", scale=0.3),
        ],
        "every make": [Category("make")],
        "every model": [
            Category("make", "model", scale=0.5, name="model"),
        ],
        "each era its own weights": [
            *(Category("era", column, scale=0.5, name=column) for column in by_era),
            Product(Category("era"), power, name="engine_hp"),
        ],
        "each make its own slope": [
            Product(Category("make"), power, scale=0.3, name="engine_hp"),
            Product(Category("make", "model", min_rows=25), power, scale=0.3, name="engine_hp"),
        ],
    }


def fit_cars(train: pd.DataFrame) -> Model:
    """Fit the course's best model of ``msrp`` to rows like those from `load_cars`.

    A car from a later year than any in training is priced as one from the latest year.
    """
    features = [feature for idea in car_ideas().values() for feature in idea]
    # The file's own headers, such as "Engine HP", serve as well as the lessons' names.
    names = ["msrp", *(name for feature in features for name in feature.columns)]
    return fit_model(
        match_headers(as_rows(train), names),
        "msrp",
        features,
        steps=[add_era, HoldLatest("year")],
        log=True,
        limits=(None, np.inf),
        groups=["make", "model"],
        time="year",
    )
