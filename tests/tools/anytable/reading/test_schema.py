"""A schema learned from one table reads every later row in the same way."""

import json

import numpy as np
import pandas as pd
import pytest

from anytable.reading.schema import Schema, spell
from helpers import fit_table, read_table, split

HEADER = ["km", "power", "region", "code", "sold", "price"]
NEW = ["150.000", "2", "NA", "60", "01/02/2024", "9.500 €"]
TYPED = [150_000, 2, "na", "60", pd.Timestamp("2024-02-01"), 9500]


def save(path, rows, sep=";"):
    path.write_text("".join(sep.join(row) + "\n" for row in rows), "utf-8")
    return path


def typed(schema, rows):
    return schema.apply(rows)[0].iloc[0].tolist()


@pytest.fixture
def train(tmp_path):
    rows = [
        [f"{31 + i}.653", f"{i},5", ["EU", "NA"][i % 2], f"0{60 + i % 3}", f"{i % 28 + 1}/03/2023"]
        + [f"{10 + i}.095 €"]
        for i in range(40)
    ]
    return read_table(save(tmp_path / "train.csv", [HEADER, *rows]))


@pytest.mark.parametrize(
    "cut",
    [
        lambda table: table,
        lambda table: split(table, seed=1)[0],
        lambda table: table[5:].drop(index=7).dropna().assign(extra=1).drop(columns="extra"),
    ],
)
@pytest.mark.parametrize("sep", ";,\t")
def test_a_second_file_a_frame_and_a_dict_are_read_as_in_training(train, tmp_path, cut, sep):
    schema = Schema.from_data(json.loads(json.dumps(Schema.learn(cut(train)).to_data())))
    assert schema == Schema.learn(cut(train))
    path = save(tmp_path / "new.csv", [HEADER, NEW], sep)
    row = dict(zip(HEADER, NEW, strict=True))
    for rows in schema.read(path), pd.DataFrame([row]), row:
        assert typed(schema, rows) == TYPED
    path = save(tmp_path / "new.csv", [HEADER[:4], NEW[:4]], sep)
    assert typed(schema.select(HEADER[:4]), read_table(path)) == TYPED[:4]


def test_a_model_predicts_the_same_from_a_file_a_frame_and_a_dict(train, tmp_path):
    model = fit_table(train.drop(columns=["power", "sold"]), "price", keep="km")
    names, cells = ["km", "region", "code"], ["50.000", "NA", "60"]
    path = save(tmp_path / "new.csv", [names, cells], "\t")
    expected = model.predict({"km": 50_000, "region": "NA", "code": "060"})
    row = dict(zip(names, cells, strict=True))
    for rows in read_table(path), pd.DataFrame([row]), row:
        assert model.predict(rows) == pytest.approx(expected)
    assert model.predict_file(path)["prediction"].tolist() == pytest.approx(expected, rel=1e-3)


def test_numbers_and_gaps_in_a_plain_frame_are_left_alone(train):
    rows = pd.DataFrame({"km": [150.0, 12.0, 12.345], "region": [None, "EU", np.nan]})
    result, remarks = Schema.learn(train).select(list(rows)).apply(rows)
    assert result["km"].tolist() == [150, 12, 12.345] and not remarks
    assert result["region"].isna().tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("trained", "later", "values"),
    [
        (["1,5", "2,25"], ["1,250"], [1.25]),
        (["1,5", "2,25"], ["1.250"], [1250]),
        (["1,5", "2,25"], ["1.250", "1.5"], [1.25, 1.5]),
        (["1:02:10", "59:30"], ["45:00"], [0.75]),
        (["2h 5m", "3h"], ["45 min"], [0.75]),
        (
            ["01/13/2024"],
            ["13/02/2024", "01/02/2024"],
            pd.to_datetime(["2024-02-13", "2024-02-01"]),
        ),
    ],
)
def test_a_second_table_agrees_with_its_file(tmp_path, trained, later, values):
    def file(cells):
        return save(tmp_path / "a.tsv", [["x", "n"], *([cell, "1"] for cell in cells)], "\t")

    schema = Schema.learn(read_table(file(trained))).select(["x"])
    for rows in read_table(file(later)), schema.read(file(later)), {"x": later}:
        assert schema.apply(rows)[0]["x"].tolist() == list(values)


def test_a_bare_number_in_a_file_is_no_duration(tmp_path):
    rows = pd.DataFrame({"took": pd.to_timedelta(["6h", "30h"]), "n": 1})
    rows.to_excel(path := tmp_path / "a.xlsx", index=False)  # as 0.25 and 1.25, with no unit
    schema = Schema.learn(rows)
    for later in schema.read(path), read_table(path):
        result, [remark] = schema.apply(later)
        assert result["took"].isna().all() and "read as durations and" in remark.text
    assert typed(schema, {"took": 6.5, "n": 1}) == [6.5, 1]


def test_a_guess_that_cannot_be_undone_is_refused(tmp_path):
    later = read_table(save(tmp_path / "a.tsv", [["x", "n"], ["1,250", "1"], ["3", "1"]], "\t"))
    with pytest.raises(ValueError, match="guess how 'x'.*decimal="):
        Schema.learn({"x": ["1,5", "2,25"]}).apply(later)


def test_stored_fields_that_are_not_used_are_ignored():
    schema = Schema.from_data([{"name": "km", "kind": "number", "style": ",", "low": 9.0}])
    assert typed(schema, {"km": "150.000"}) == [150_000]


def test_applying_twice_changes_nothing(train):
    schema = Schema.learn(train)
    once, remarks = schema.apply(train[::-1])
    assert not remarks and once.index.equals(train.index[::-1])
    pd.testing.assert_frame_equal(schema.apply(once)[0], once)
    assert schema.apply(train[:0].astype(object))[0].shape == (0, 6)


def test_rows_that_prove_another_convention_are_read_by_it(train):
    rows = {"km": ["150,000", "1,200"], "power": ["2.5", "3.25"]}
    assert typed(Schema.learn(train).select(list(rows)), rows) == [150_000, 2.5]


def test_remarks_know_their_rows(train):
    result, [remark] = Schema.learn(train).select(["price"]).apply({"price": ["5 €", "$6", "ask"]})
    np.testing.assert_array_equal(result["price"], [5, np.nan, np.nan])
    assert remark.rows.tolist() == [1, 2] and "2 cells" in remark.text and "'$6'" in remark.text


@pytest.mark.parametrize("trained", [["500 g", "750 g"], [500, 750]])
def test_a_second_file_in_another_unit_is_not_taken_for_the_first(tmp_path, trained):
    schema = Schema.learn({"w": trained})
    result, remarks = schema.apply(read_table(save(tmp_path / "a.csv", [["w"], ["2 kg"]])))
    assert result["w"].isna().all() and "'2 kg'" in remarks[0].text


def test_a_date_that_training_does_not_settle_is_a_gap():
    result, remarks = Schema.learn({"on": "2024-01-31"}).apply({"on": "01/02/2024"})
    assert result["on"].isna().all() and "two ways" in remarks[0].text


def test_the_target_is_read_as_any_column_is(train):
    assert Schema.learn(train).target(train, "price")[0][0] == 10_095
    for cells, message in [
        (["141.095 €", "12.500 €"], "141.095 or 141095"),
        (["2 kg", "16885 g"], "mixes units"),
        (["2 kg", *[f"{n} g" for n in range(200)]], "mixes units: g in 200 cells, kg in 1 cell"),
        (["cheap", "dear"], "classification"),
    ]:
        with pytest.raises(ValueError, match=message):
            Schema.learn({"y": cells}).target({"y": cells}, "y")
    for cells, y in [(["26h 30m", "1h"], [26.5, 1]), ([True, False], [1, 0])]:
        assert Schema.learn({"y": cells}).target({"y": cells}, "y")[0].tolist() == y


def test_a_stand_in_is_a_named_gap():
    rows = pd.DataFrame({"co": [-200] * 6 + [1, 2, 3, 4, 5, 6] * 6})
    y, [remark] = Schema.learn(rows).target(rows, "co")
    assert np.isnan(y).sum() == 6 and "stand-in" in remark.text and "-200" in remark.text


@pytest.mark.parametrize("odd", [[0] * 9, [-1, -1, 0], [99, 99, 60], [-200], [500, 500]])
def test_ordinary_extremes_are_no_stand_ins(odd):
    assert Schema.learn({"x": [*range(1, 50), *odd]}).columns["x"].stand_in is None


def test_time_zones(tmp_path):
    times = pd.to_datetime(["2024-01-15 09:00", "2024-07-15 09:00"])
    train = pd.DataFrame({"at": times.tz_localize("America/New_York"), "n": 1})
    train.to_csv(path := tmp_path / "a.csv", index=False)
    schema, utc = Schema.learn(train), train.assign(at=train["at"].dt.tz_convert("UTC"))
    for rows in utc, utc.to_dict("records"), schema.read(path), read_table(path), pd.read_csv(path):
        assert schema.apply(rows)[0]["at"].tolist() == times.tolist()
    assert typed(Schema.learn(read_table(path)), train)[0] == pd.Timestamp("2024-01-15 14:00")
    assert "no time zone" in Schema.learn({"at": times}).apply(train)[1][0].text


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_other_dtypes_read_as_the_default_ones_do(backend):
    pytest.importorskip("pyarrow")
    days = pd.to_datetime(["2024-01-31", None, "2024-02-01"])
    rows = pd.DataFrame({"n": [1, None, 3], "price": ["$1,200", None, "$5"], "day": days})
    rows = rows.assign(make=["Land Rover", None, "?"], took=days - days[0], new=[True, False, True])
    rows["at"] = days.tz_localize("Europe/Oslo")
    other = rows.convert_dtypes(dtype_backend=backend)
    if backend == "pyarrow":
        other["day"] = other["day"].astype("date32[pyarrow]")
    assert Schema.learn(other) == (schema := Schema.learn(rows))
    pd.testing.assert_frame_equal(schema.apply(other)[0], schema.apply(rows)[0])


def test_a_column_of_lists_or_an_absent_column_is_named():
    with pytest.raises(ValueError, match="'tags' holds lists"):
        Schema.learn(pd.DataFrame({"tags": [["a"], ["b", "c"]]}))
    with pytest.raises(ValueError, match="no column called 'year'"):
        Schema.learn({"year": 2020}).apply({"make": "bmw"})


def test_one_spelling():
    assert {spell(cell) for cell in ["060", 60, 60.0, " 60.0"]} == {"60"}
    assert {spell(cell) for cell in ["Land Rover", "land_rover", " LAND  ROVER."]} == {"land_rover"}
