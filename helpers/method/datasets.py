"""The course's two data sets: from a local folder, else a checked download, else a simulation."""

import hashlib
import os
import time
from pathlib import Path

import pandas as pd
import platformdirs
lazy import requests
lazy from tqdm import tqdm

from helpers.method.files import write_whole
from helpers.method.installation import workbook_command
from helpers.method.notes import Remark, note
lazy from helpers.method import practice

# Each file's pinned address and SHA-256 checksum.
SOURCES = {
    "cars.csv": (
        "https://raw.githubusercontent.com/alexeygrigorev/mlbookcamp-code/"
        "db3a803512b2c2ee51e818f2a9a12223ff2bf356/chapter-02-car-price/data.csv",
        "26e39d3e902246d01a93ae390f51129a288079aefad2cb3292751a262ffd62d8",
    ),
    "housing.csv": (
        "https://raw.githubusercontent.com/ageron/handson-ml2/"
        "1e2115277b50f6c584cd668fa30e3af309a5b136/datasets/housing/housing.csv",
        "8a3727f4cf54ac1a327f69b1d5b4db54c5834ea81c6e4efc0d163300022a685e",
    ),
}
TIMEOUT_SECONDS = 5
PAUSES_SECONDS = (0.5, 1.5)  # Before the second and third attempts.

_SIMULATED: set[str] = set()


class DataUnavailable(OSError):
    """A data file is absent and cannot be downloaded."""


def data_folder() -> Path:
    """Return the folder named by ``WORKBOOK_DATA``, or else the user's cache."""
    folder = os.environ.get("WORKBOOK_DATA") or platformdirs.user_cache_dir("regression-workbook")
    return Path(folder).expanduser()


def fetch(name: str) -> Path:
    """Return the path of the real ``cars.csv`` or ``housing.csv``, downloading it if need be.

    Raises:
        DataUnavailable: The file is absent and cannot be downloaded.
        OSError: The file cannot be saved or read.
        ValueError: The file, or the download, has the wrong checksum.
    """
    if name not in SOURCES:
        raise ValueError(f"The course's files are {' and '.join(SOURCES)}, not {name!r}.")
    path = data_folder() / name
    if not path.exists():
        content = _download(path)
        try:
            write_whole(path, content)
        except OSError as error:
            raise OSError(
                f"{name} was downloaded, but could not be saved in {path.parent} "
                f"({error.strerror}). Set WORKBOOK_DATA to a folder that you can write to."
            ) from None
    if hashlib.sha256(path.read_bytes()).hexdigest() != SOURCES[name][1]:
        raise ValueError(
            f"{path} is not the course's file: its checksum is wrong. It may be a failed download, "
            "or a copy saved from a spreadsheet. Move or delete it, "
            f"then run {workbook_command('fetch')}."
        )
    return path


def _download(path: Path) -> bytes:
    url, checksum = SOURCES[path.name]
    try_again = f"run {workbook_command('fetch')}, or save {url} as {path}"
    if os.environ.get("WORKBOOK_OFFLINE", "0") not in ("", "0"):
        raise DataUnavailable(
            f"{path.name} is absent and WORKBOOK_OFFLINE forbids a download. "
            f"Unset it and {try_again}"
        )
    for pause in (0, *PAUSES_SECONDS):
        time.sleep(pause)
        try:
            # A reply that does not state its length can be cut short with no error.
            if hashlib.sha256(content := _get(url, path.name)).hexdigest() == checksum:
                return content
            advice = ""
        except requests.HTTPError as error:
            status = getattr(error.response, "status_code", None)
            advice = f"(the server answered {status}). Wait a while"
            if status in (403, 404):
                break
        except requests.exceptions.SSLError:
            advice = "(its certificate is not trusted). Name your network's in SSL_CERT_FILE"
        except OSError as error:
            advice = f"({type(error).__name__}). Check your connection"
    if advice:
        raise DataUnavailable(f"{path.name} could not be downloaded {advice} and {try_again}")
    raise ValueError(
        f"The download of {path.name} had the wrong checksum and was thrown away. A Wi-Fi "
        f"login page can cause this. Log in and {try_again}"
    )


def _get(url: str, label: str) -> bytes:
    # requests passes over SSL_CERT_FILE, which run.py sets from pip's `cert`.
    trusted = os.environ.get("SSL_CERT_FILE") or os.environ.get("PIP_CERT") or True
    with requests.get(url, stream=True, timeout=TIMEOUT_SECONDS, verify=trusted) as response:
        response.raise_for_status()
        return b"".join(tqdm(response.iter_content(1000), desc=label, unit=" kB", leave=False))


def practice_data_loaded() -> bool:
    """Tell whether the latest load of either data set, in this process, gave simulated rows."""
    return bool(_SIMULATED)


def _load(name: str) -> pd.DataFrame:
    try:
        path = fetch(name)
    except DataUnavailable as reason:
        _SIMULATED.add(name)
        text = (
            f"{'!' * 78}\nPRACTICE DATA: these rows are SIMULATED. They are not real.\n"
            "Every cell will run, but your numbers and figures will differ from the text.\n"
            f"{reason}\n{'!' * 78}"
        )
        note(Remark("practice data", text))
        return practice.cars() if name == "cars.csv" else practice.housing()
    _SIMULATED.discard(name)
    return pd.read_csv(path)


def normalise(df: pd.DataFrame) -> pd.DataFrame:
    """Return a copy with its column names and all its text in snake case."""
    df = df.copy()
    df.columns = df.columns.str.lower().str.replace(" ", "_")
    for column in df.columns:
        if pd.api.types.infer_dtype(df[column]) == "string":
            df[column] = df[column].str.lower().str.replace(" ", "_")
    return df


def load_cars(*, raw: bool = False) -> pd.DataFrame:
    """Return the car listings in file order, with names and text in snake case unless ``raw``."""
    cars = _load("cars.csv")
    return cars if raw else normalise(cars)


def load_housing() -> pd.DataFrame:
    """Return California's 1990 census block groups, as published."""
    return _load("housing.csv")
