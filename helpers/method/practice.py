"""Seeded simulations with the columns and quirks of the real files, for working offline.

Every row is invented. The makes and places are labels only.
"""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd


def cars(n: int = 6000) -> pd.DataFrame:
    """Simulate car listings: near-twin rows, gaps, a price floor, a jump in 2001 and a typo."""
    rng = np.random.RandomState(0)
    makes = np.array(["Ford", "Toyota", "Honda", "Kia", "Mazda", "BMW", "Land Rover", "Porsche"])
    styles = np.array(["Sedan", "4dr SUV", "Coupe", "Wagon", "Convertible", "Passenger Minivan"])
    fuels = ["regular unleaded", "premium unleaded (required)", "diesel", "natural gas"]
    wheels = ["front wheel drive", "rear wheel drive", "all wheel drive", "four wheel drive"]
    tags = ["Crossover", "Hatchback", "Performance", "Luxury", "Luxury,Performance", "Exotic"]

    models = 300
    model = np.sort(rng.randint(models, size=n))

    def per_model(values: np.ndarray) -> np.ndarray:
        return values[model]

    make = per_model(np.minimum(rng.geometric(0.22, models) - 1, len(makes) - 1))
    launch = per_model(2017 - np.minimum(rng.exponential(8, models), 25).astype(int))
    year = launch - rng.randint(3, size=n)
    trim = rng.randint(3, size=n)
    power = np.round(per_model(rng.lognormal(5.1, 0.3, models)) * 1.06**make * 1.15**trim)
    electric = per_model(np.arange(models) % 75 == 7)
    city = np.where(electric, 110, np.round(330 / np.sqrt(power) + rng.randint(2, size=n)))
    log_price = 5.4 + 0.9 * np.log(power) + 0.02 * make**2 - 0.02 * (2017 - year)
    log_price += per_model(rng.normal(0, 0.18, models)) + rng.normal(0, 0.08, n)
    log_price -= 2.1 * (year <= 2000)
    tag = np.clip(make - 2 + per_model(rng.randint(-1, 2, models)), 0, len(tags) - 1)
    df = pd.DataFrame(
        {
            "Make": makes[make],
            "Model": [f"Practice {number}" for number in model],
            "Year": year,
            "Engine Fuel Type": np.where(
                electric, "electric", per_model(rng.choice(fuels, models))
            ),
            "Engine HP": np.where(electric | (rng.rand(n) < 0.002), np.nan, power),
            "Engine Cylinders": np.where(electric, 0, 2 * np.round(1 + power / 140)),
            "Transmission Type": np.where(trim == 0, "MANUAL", "AUTOMATIC"),
            "Driven_Wheels": per_model(rng.choice(wheels, models)),
            "Number of Doors": per_model(rng.choice([2.0, 3.0, 4.0], models, p=[0.3, 0.05, 0.65])),
            "Market Category": np.array(tags)[tag],
            "Vehicle Size": per_model(rng.choice(["Compact", "Midsize", "Large"], models)),
            "Vehicle Style": per_model(rng.choice(styles, models)),
            "highway MPG": (city + 4 + per_model(rng.randint(6, size=models))).astype(int),
            "city mpg": city.astype(int),
            "Popularity": rng.randint(100, 5000, len(makes))[make],
            "MSRP": np.maximum(2000, 5 * np.round(np.exp(log_price) / 5)).astype(int),
        }
    )
    df.loc[per_model(rng.rand(models) < 0.3), "Market Category"] = np.nan
    for column in ["Engine Fuel Type", "Engine Cylinders", "Number of Doors"]:
        df.loc[rng.choice(n, 8), column] = np.nan
    df.loc[n // 3, "highway MPG"] *= 10
    return df.loc[df.index.repeat(1 + (rng.rand(n) < 0.06))].reset_index(drop=True)


def housing(n: int = 8000) -> pd.DataFrame:
    """Simulate block groups: towns along a coast, heavy tails, caps and missing bedrooms."""
    rng = np.random.RandomState(0)
    towns = 60
    town = rng.randint(towns, size=n)
    latitude = rng.uniform(32.8, 41.5, towns)[town] + rng.normal(0, 0.12, n)
    inland = np.abs(rng.exponential(0.9, towns)[town] + rng.normal(0, 0.12, n))
    income = np.clip(rng.lognormal(1.25, 0.45, n), 0.5, 15).round(4)
    households = np.ceil(rng.lognormal(6, 0.65, n))
    rooms = np.round(households * (3.5 + 0.4 * income) * rng.lognormal(0, 0.15, n))
    bedrooms = np.round(households * rng.lognormal(0.06, 0.08, n))
    crowding = rng.lognormal(1, 0.25, n)
    log_value = 11.9 + 0.7 * np.log(income) - 0.2 * inland - 0.4 * np.log(crowding)
    log_value += rng.normal(0, 0.25, towns)[town] + rng.normal(0, 0.18, n)
    coast = np.where(latitude > 37, "NEAR BAY", "NEAR OCEAN")
    return pd.DataFrame(
        {
            "longitude": (-117.5 - 0.8 * (latitude - 32.8) + inland).round(2),
            "latitude": latitude.round(2),
            "housing_median_age": np.clip(rng.normal(29, 13, n).round(), 1, 52),
            "total_rooms": rooms,
            "total_bedrooms": np.where(rng.rand(n) < 0.01, np.nan, bedrooms),
            "population": np.round(households * crowding),
            "households": households,
            "median_income": income,
            "median_house_value": np.minimum(np.exp(log_value).round(-2), 500_001),
            "ocean_proximity": np.select(
                [inland < 0.2, inland < 0.8], [coast, "<1H OCEAN"], "INLAND"
            ),
        }
    )


def _flats(n: int, seed: int) -> pd.DataFrame:
    """Simulate flats to let, with each cell written as a person would."""
    rng = np.random.RandomState(seed)
    district = rng.choice(5, n, p=[0.3, 0.25, 0.2, 0.15, 0.1])
    area = rng.lognormal(4.1, 0.4, n).round()
    floor, lift = rng.randint(7, size=n), rng.rand(n) < 0.5
    parking, day = rng.randint(3, size=n), rng.randint(700, size=n)
    log_rent = 3.6 + 0.75 * np.log(area) + 0.12 * district + 0.05 * parking + 0.0002 * day
    log_rent += floor * np.where(lift, 0.03, -0.04) + rng.normal(0, 0.07, n)
    rent = 5 * np.round(np.exp(log_rent) / 5)
    districts = np.array(["Millfield", "Eastgate", "Riverside", "Café Quarter", "Old Town"])
    return pd.DataFrame(
        {
            "Listing ID": 4000 + rng.permutation(n),
            "Listed": (pd.Timestamp("2022-01-01") + pd.to_timedelta(day, "D")).strftime("%d/%m/%Y"),
            "District": districts[district],
            "Area": np.where(rng.rand(n) < 0.03, "?", [f"{size:.0f} m²" for size in area]),
            "Floor": floor,
            "Lift": np.where(lift, "yes", "no"),
            "Parking": np.array(["None", "Street", "Garage"])[parking],
            "Deposit": [f"£{2 * pounds:,.0f}" for pounds in rent],
            "Rent": np.where(rng.rand(n) < 0.01, "ask", [f"£{pounds:,.0f}" for pounds in rent]),
        }
    )


@cache
def example_folder() -> tempfile.TemporaryDirectory:
    """Return one folder for the example files, which is removed when Python exits."""
    return tempfile.TemporaryDirectory(prefix="workbook-")


def _export(flats: pd.DataFrame, name: str) -> Path:
    path = Path(example_folder().name) / name
    text = flats.to_csv(index=False, sep=";", lineterminator="\n")
    path.write_text(f"Flats to let (invented data)\n\n{text}", encoding="windows-1252")
    return path


def rentals_file(n: int = 600) -> Path:
    """Write a file of invented flats to let, as untidy as a real export, and return its path."""
    return _export(_flats(n, seed=0), "rentals.csv" if n == 600 else f"rentals_{n}.csv")


def new_rentals_file() -> Path:
    """Write a file of flats that need a rent, two of them odd, and return its path."""
    flats = _flats(8, seed=3).drop(columns=["Deposit", "Rent"])
    flats["Listing ID"] = 4600 + np.arange(len(flats))
    flats["Listed"] = [f"{day:02}/11/2023" for day in range(1, len(flats) + 1)]
    flats.loc[2, "District"] = "Docklands"
    flats.loc[5, "Area"] = "6500 m²"
    return _export(flats, "new_flats.csv")


def removals(n: int = 4000) -> pd.DataFrame:
    """Simulate a removal firm's jobs, by date. Every floor adds work for every cubic metre."""
    rng = np.random.RandomState(0)
    starts = ["Ash", "Bel", "Cran", "Dun", "Elm", "Fern", "Glen", "Holm", "Kil", "Mar"]
    towns = np.add.outer(starts, ["by", "dale", "ford", "ham", "mere", "stead", "ton", "wick"])
    town = (towns.size * rng.rand(n) ** 2).astype(int)
    date = pd.Timestamp("2022-01-01") + pd.to_timedelta(np.sort(rng.randint(1461, size=n)), "D")
    volume, distance = rng.uniform(5, 60, n).round(), (150 * rng.rand(n) ** 2 + 1).round(1)
    floor, packing = rng.randint(6, size=n), rng.choice(3, n, p=[0.5, 0.3, 0.2])
    cost = 350 + 12 * volume + 45 * np.sqrt(distance) + 4 * volume * floor + 120 * packing
    cost += rng.normal(0, 90, towns.size)[town] - 110 * np.cos(2 * np.pi * date.day_of_year / 365)
    cost = np.round(cost + rng.normal(0, 80, n))
    jobs = pd.DataFrame({"Job": [f"{job:05}" for job in range(n)], "Date": date})
    return jobs.assign(
        Town=rng.permutation(towns.ravel())[town],
        Volume=np.where(rng.rand(n) < 0.005, np.nan, volume),
        Distance=distance,
        Floor=floor,
        Packing=np.array(["None", "Fragile", "Full"])[packing],
        Hours=np.round(cost / 110 + rng.normal(0, 0.4, n), 1),
        Cost=np.where(rng.rand(n) < 0.01, np.nan, cost),
    )


def removals_files(system: str = "old", n: int = 4000) -> tuple[Path, Path]:
    """Write a firm's past and booked jobs, as its "old" or "new" system exports them."""
    jobs, old = removals(n), {"old": True, "new": False}[system]
    volume, cost = ("{:.0f} m³", "{:,.0f} €") if old else ("{:.0f} m3", "€{:,.0f}")
    jobs["Volume"] = jobs["Volume"].map(volume.format, na_action="ignore").fillna("tbc")
    jobs["Cost"] = jobs["Cost"].map(cost.format, na_action="ignore").fillna("cancelled")
    jobs["Cost"] = jobs["Cost"].str.replace(",", "." if old else ",")
    jobs["Date"] = jobs["Date"].dt.strftime("%d/%m/%Y" if old else "%m/%d/%y")
    parts = {"past": jobs[: n * 3 // 4], "booked": jobs[n * 3 // 4 :].iloc[:, :-2]}
    past, booked = (Path(example_folder().name, f"{name}_{system}_{n}.csv") for name in parts)
    for path, rows in zip([past, booked], parts.values(), strict=True):
        text = rows.to_csv(index=False, sep=";" if old else ",", decimal="," if old else ".")
        title = "Removals (invented data)\n" + ("" if old else "Exported by the new system\n")
        path.write_text(title + text.replace("\r", ""), "windows-1252" if old else "utf-8")
    return past, booked
