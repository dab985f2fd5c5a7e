"""Models that the first release pickled. Never rewrite these files: they use made-up rows."""

import joblib
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from anytable.model.pickles import load_old_pickle
from helpers import Model, load_model
from tests.support import FIXTURES

KEPT = FIXTURES / "saved_models"


@pytest.fixture(autouse=True)
def own_code(monkeypatch):
    monkeypatch.syspath_prepend(KEPT)


def assert_as_before(model, name):
    rows = pd.read_csv(KEPT / f"{name}.csv")
    assert type(model) is Model
    assert_allclose(model.predict_range(rows), rows.filter(like="expected"), rtol=1e-5)
    assert model.explain(rows.iloc[4])["effect"].sum() == pytest.approx(model.predict(rows)[4])


@pytest.mark.parametrize("name", ["own_step", "table"])
def test_an_old_pickle_predicts_as_it_did_and_can_be_pickled_again(name, tmp_path):
    model = load_old_pickle(KEPT / f"{name}.joblib")
    assert_as_before(model, name)
    assert "RMSE for" in str(model)
    joblib.dump(model, tmp_path / "new.joblib")
    assert_as_before(joblib.load(tmp_path / "new.joblib"), name)
    assert_as_before(load_old_pickle(tmp_path / "new.joblib"), name)


def test_one_without_code_of_its_own_can_move_to_the_lasting_format(tmp_path):
    load_old_pickle(KEPT / "table.joblib").save(tmp_path / "table.model")
    assert_as_before(load_model(tmp_path / "table.model"), "table")
