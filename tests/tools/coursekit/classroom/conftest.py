import random

import pytest

from helpers.method import datasets
from tests.support.week import Week


@pytest.fixture(autouse=True)
def seeded_and_with_no_data_loaded(monkeypatch):
    monkeypatch.setattr("secrets.randbits", random.Random(0).getrandbits)
    monkeypatch.setattr(datasets, "_SIMULATED", set())


@pytest.fixture
def week(tmp_path):
    return Week(tmp_path)
