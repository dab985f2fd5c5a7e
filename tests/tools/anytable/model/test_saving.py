"""Saved models: the same predictions later, from data alone, and clear words for a bad file."""

import io
import json
import subprocess
import sys
import zipfile
from functools import cached_property

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anytable.model import saving
from anytable.model.parts import PARTS
from helpers import Number, fit_cars, fit_housing, fit_model, fit_table, load_model
from helpers.method import features, practice
from tests.support import FIXTURES
from tests.support.made_up import shops

KEPT = FIXTURES / "saved_models"  # Trained on made-up rows.


@pytest.fixture(scope="module")
def recipes():
    cars, blocks, table = practice.cars(500), practice.housing(200), shops()
    later = shops(30, seed=1).assign(opened=pd.Timestamp("2030-01-01"))
    later.loc[:9, ["region", "size"]] = ["Mars", np.nan]
    return {
        "cars": (fit_cars(cars[50:]), cars[:100]),
        "housing": (fit_housing(blocks[20:]), blocks[:40]),
        "table": (fit_table(table, "sales"), later),
        "groups and time": (fit_table(table, "sales", groups="region", time="opened"), later),
    }


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    path = tmp_path_factory.mktemp("small") / "small.model"
    fit_table(shops(30)[["size", "region", "sales"]], "sales").save(path)
    return path


def test_a_new_process_predicts_exactly_as_before(recipes, tmp_path):
    for name, (model, rows) in recipes.items():
        model.save(tmp_path / f"{name}.model")
        rows.to_pickle(tmp_path / f"{name}.rows")
    script = """if True:
        import pathlib, sys, pandas, helpers
        for path in pathlib.Path(sys.argv[1]).glob("*.model"):
            rows = pandas.read_pickle(path.with_suffix(".rows"))
            helpers.load_model(path).predict_range(rows).to_pickle(path.with_suffix(".out"))
        assert "sklearn" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True, capture_output=True)
    for name, (model, rows) in recipes.items():
        assert pd.read_pickle(tmp_path / f"{name}.out").equals(model.predict_range(rows))


def test_a_loaded_model_explains_and_saves_as_before(recipes, tmp_path):
    for model, rows in recipes.values():
        model.save(tmp_path / "a")
        loaded = load_model(tmp_path / "a")
        assert repr(loaded) == repr(model)
        remarked = model.predict_range(rows, remarks=True)
        assert loaded.predict_range(rows, remarks=True).equals(remarked)
        assert loaded.explain(rows.iloc[0]).equals(model.explain(rows.iloc[0]))
        loaded.save(tmp_path / "b")
        assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
        assert b"helpers" not in zipfile.ZipFile(tmp_path / "a").read("model.json")


def test_every_kind_of_feature_and_every_attribute_is_in_the_format(recipes, monkeypatch, tmp_path):
    def family(kind):
        return {member for child in kind.__subclasses__() for member in {child} | family(child)}

    stored = {kind: set(fields.values()) for kind, fields in PARTS.values()}
    ours = {
        k
        for k in family(features.numeric.Feature)
        if k.__module__.startswith(("helpers", "anytable"))
    }
    assert ours <= set(stored)
    met, to_data = [], saving._to_data
    monkeypatch.setattr(saving, "_to_data", lambda v, arrays: met.append(v) or to_data(v, arrays))
    for model, _ in recipes.values():
        model.save(tmp_path / "a")
    for part in (part for part in met if type(part) in stored):
        cached = {n for n in vars(part) if isinstance(getattr(type(part), n, 0), cached_property)}
        assert set(vars(part)) - cached - {"_spans"} <= stored[type(part)], type(part)


@pytest.mark.parametrize("name", ["shops", "cars", "housing"])
def test_a_model_saved_in_format_1_still_predicts_as_it_did(name):
    """Never rewrite these files: every later release must open them as they are."""
    model, rows = load_model(KEPT / f"{name}_1.model"), KEPT / f"{name}_1.csv"
    table = model.predict_file(rows)
    for column in ["low", "prediction", "high"]:
        expected = table[f"expected {column}"].astype(float)
        assert table[column].tolist() == pytest.approx(expected.tolist(), rel=1e-4)
    assert model.importance().iloc[0] > 0


def edited(path, folder, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    content = json.loads(members["model.json"])
    change(content, members)
    with zipfile.ZipFile(folder / "edited.model", "w") as archive:
        for name, data in (members | {"model.json": json.dumps(content)}).items():
            archive.writestr(name, data)
    return folder / "edited.model"


def test_a_newer_file_asks_for_an_upgrade(small, tmp_path):
    path = edited(small, tmp_path, lambda content, _: content.update(version=3, model=None))
    with pytest.raises(ValueError, match="edited.model .* newer release.* version 3"):
        load_model(path)


def pickled_array(content, members):
    np.save(buffer := io.BytesIO(), np.array([{}], dtype=object))
    members["0.npy"] = buffer.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        pickled_array,
        lambda content, members: members.pop("1.npy"),
        lambda content, _: content.update(version="one"),
        lambda content, _: content["model"].update({"is": "pathlib.Path"}),
        lambda content, _: content["model"]["value"].pop("fits"),
        lambda content, _: content["model"]["value"]["scale"]["value"].update(high=1.0),
    ],
)
def test_a_file_with_other_contents_is_refused(small, tmp_path, change):
    with pytest.raises(ValueError, match="edited.model is damaged"):
        load_model(edited(small, tmp_path, change))


@given(place=st.floats(0, 0.999), cut=st.booleans())
def test_damage_is_reported_or_harmless(small, place, cut):
    data = bytearray(small.read_bytes())
    position = int(place * len(data))
    data[position] ^= 0x55
    small.with_name("hurt").write_bytes(data[:position] if cut else data)
    try:
        model = load_model(small.with_name("hurt"))
    except ValueError as error:
        assert "hurt is damaged" in str(error)
    else:
        assert model.predict_range(shops(9)).equals(load_model(small).predict_range(shops(9)))


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD, 77])
def test_damage_that_selects_another_decompressor_is_reported(small, method):
    data = bytearray(small.read_bytes())
    data[data.index(b"PK\x01\x02") + 10] = method
    small.with_name("hurt").write_bytes(data)
    with pytest.raises(ValueError, match="hurt is damaged"):
        load_model(small.with_name("hurt"))


def test_a_wrong_name_is_explained(small):
    with pytest.raises((OSError, ValueError), match="small.model"):
        load_model(small.with_name("smal.model"))
    data = small.with_name("train.csv")
    data.write_text("a,b")
    with pytest.raises(ValueError, match="not a name for a model"):
        load_model(small).save(data)
    with pytest.raises(ValueError, match="not a model"):
        load_model(data)
    assert data.read_text() == "a,b"


def test_a_step_of_one_s_own_is_refused_by_name_and_the_old_file_stays(tmp_path):
    def add_double(rows):
        return rows.assign(double=2 * rows["size"])

    (tmp_path / "a.model").write_text("old")
    with pytest.raises(ValueError, match="add_double"):
        fit_model(shops(30), "sales", [Number("double")], steps=[add_double]).save(
            tmp_path / "a.model"
        )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
