"""From a second file to a third."""

import os
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from helpers import fit_table, new_rentals_file, read_table, rentals_file
from tests.support.made_up import shops

ADDED = ["low", "prediction", "high", "remark"]
NEW = """id,note,region,size,staff,late,code,long
007,=1+1,East,50,3,no,1.10,12345678901234567
008,"a, b",Mars,50,3,no,1.1,1
009,,North,lots,3,no,2,2
010,-5,South,60.5,12,yes,3,3
010,-5,South,60.5,12,yes,3,3
"""


@pytest.fixture(scope="module")
def model():
    return fit_table(shops().drop(columns=["opened", "sign"]), "sales")


@pytest.fixture
def new(tmp_path):
    (tmp_path / "new.csv").write_text(NEW)
    return tmp_path / "new.csv"


def as_written(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_each_row_keeps_its_cells_and_only_odd_rows_get_a_remark(model, new):
    table = model.predict_file(new, new.with_name("out.csv"), coverage=0.8)
    given, written = as_written(new), as_written(new.with_name("out.csv"))
    assert list(table) == list(written) == [*given, *ADDED]
    assert written[list(given)].equals(given.replace("=1+1", "'=1+1"))
    for name in ["id", "note", "code", "long"]:
        assert table[name].tolist() == given[name].tolist()
    assert table["staff"].tolist() == [3, 3, 3, 12, 12]
    expected = model.predict_range(given.to_dict("records"), coverage=0.8)
    assert np.array_equal(table[ADDED[:3]], expected)
    width = (expected["high"] - expected["low"]).min()
    assert np.allclose(written[ADDED[:3]].astype(float), expected, rtol=0, atol=width / 200)
    assert written["prediction"].str.len().max() <= 7
    assert [bool(remark) for remark in table["remark"]] == [False, True, True, False, False]
    assert "region" in table["remark"][1] and "size" in table["remark"][2]


def test_excel_in_and_out(model, new):
    first = model.predict_file(new, new.with_name("out.xlsx"))
    sheet = openpyxl.load_workbook(new.with_name("out.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]][:2] == [("007", "s"), ("=1+1", "s")]
    assert sheet["E2"].value == 3
    again = model.predict_file(new.with_name("out.xlsx"))
    assert list(again)[-8:] == [f"{name} (in file)" for name in ADDED] + ADDED
    assert again["prediction"].equals(first["prediction"])


def test_a_second_file_is_read_as_the_first_was(tmp_path):
    km = np.random.RandomState(0).randint(1000, 200_000, 60)
    lines = [f"{k:,};{30_000 - k / 10:,.2f}".translate(str.maketrans(",.", ".,")) for k in km]
    (tmp_path / "old.csv").write_text("\n".join(["km;price", *lines]))
    (tmp_path / "new.csv").write_text("name;km\na;150.000\n")
    model = fit_table(read_table(tmp_path / "old.csv"), "price", keep=["km"], log=False)
    table = model.predict_file(tmp_path / "new.csv", tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["B2"].value == 150_000
    assert table["prediction"][0] == pytest.approx(15_000, rel=0.01)
    assert table["km"].tolist() == ["150.000"]


def test_the_lesson_s_second_file_has_two_odd_flats():
    table = fit_table(read_table(rentals_file()), "Rent").predict_file(new_rentals_file())
    assert np.flatnonzero(table["remark"] != "").tolist() == [2, 5]


def test_the_input_is_never_overwritten(model, new):
    os.link(new, new.with_name("same.csv"))
    for out in [new, str(new), new.parent / "." / "new.csv", new.with_name("same.csv")]:
        with pytest.raises(ValueError, match="would overwrite new.csv"):
            model.predict_file(new, out)
    assert new.read_text() == NEW


def test_a_missing_column_is_named_and_nothing_is_written(model, new):
    new.write_text(NEW.replace("staff", "staf"))
    with pytest.raises(ValueError, match="'staff'.*'staf'"):
        model.predict_file(new, new.with_name("out.csv"))
    assert list(new.parent.iterdir()) == [new]


def test_a_sheet_can_be_chosen_but_the_reading_of_cells_cannot(model, new):
    with pd.ExcelWriter(new.with_name("two.xlsx")) as book:
        as_written(new).tail(2).to_excel(book, sheet_name="May", index=False)
        as_written(new).tail(3).to_excel(book, sheet_name="June", index=False)
    assert len(model.predict_file(new.with_name("two.xlsx"), sheet="June")) == 3
    with pytest.raises(ValueError, match="no decimal=.*as in training"):
        model.predict_file(new, decimal=",")


@pytest.mark.parametrize(
    "given, size, sep, decimal",
    [
        (";", "60,5", ";", ","),
        (";", "60.5", ";", "."),
        (",", "60.5", ",", "."),
        ("\t", "60,5", ";", ","),
        ("\t", "60.5", ",", "."),
    ],
)
def test_a_csv_is_written_in_the_convention_of_the_file(model, new, given, size, sep, decimal):
    rows = [["id", "region", "size", "staff", "late"]]
    rows += [["007", "East", size, "3", "no"], ["008", "East", f"1{size}", "3", "no"]]
    new.write_text("\n".join(map(given.join, rows)))
    table = model.predict_file(new, out := new.with_name("out.csv"))
    assert table["size"].tolist() == [60.5, 160.5]
    assert out.read_text("utf-8-sig").splitlines()[1].startswith(sep.join(rows[1]))
    written = pd.read_csv(out, sep=sep, decimal=decimal)
    assert written["prediction"].tolist() == pytest.approx(table["prediction"].tolist(), rel=0.01)


def test_a_sheet_s_whole_numbers_gain_no_decimal_point(model, new):
    rows = as_written(new).tail(2).assign(id=[4600, 1234567890123], code=[7, None], size=[60, 60.5])
    rows.to_excel(new.with_name("new.xlsx"), index=False)
    table = model.predict_file(new.with_name("new.xlsx"), out := new.with_name("out.csv"))
    written = as_written(out)[["id", "code", "size"]].to_numpy().tolist()
    assert written == [["4600", "7", "60"], ["1234567890123", "", "60.5"]]
    assert table["id"].dtype.kind == "i"


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
def test_only_an_earlier_file_of_predictions_is_replaced(model, new, name):
    model.predict_file(new, out := new.with_name(name))
    out.chmod(0o600)
    model.predict_file(new, out)
    assert os.name == "nt" or out.stat().st_mode & 0o777 == 0o600
    if name == "out.xlsx":
        book = openpyxl.load_workbook(out)
        book.create_sheet("My notes")
        book.save(out)
    else:
        out.write_text(NEW)
    before = out.read_bytes()
    with pytest.raises(ValueError, match=f"{name} exists.*another name"):
        model.predict_file(new, out)
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("sizes", "last", "rows"),
    [
        ([50, 70], "large,East,120,4,no", 3),
        ([50, 70], "Average,East,60,2,no", 3),
        ([50, 70] * 6, "Average,East,60,2,no", 13),
        ([50, 70] * 6, "merged,,720,24,", 13),
        ([50, 70] * 6, "Total,,720,24,", 12),
    ],
)
def test_no_row_is_dropped_on_arithmetic_alone(model, new, sizes, last, rows):
    lines = [f"shop {i},East,{size},2,no" for i, size in enumerate(sizes)]
    new.write_text("\n".join(["name,region,size,staff,late", *lines, last]))
    assert len(model.predict_file(new)) == rows


@pytest.mark.parametrize(
    ("write", "text", "number_format"),
    [
        ("{:.1f}%".format, r"\d\d\.\d\d?%", "%"),
        (lambda y: str(timedelta(minutes=round(5 * y))), r"\d:\d\d:\d\d", "[h]:mm:ss"),
    ],
)
def test_predictions_are_written_as_the_target_was(tmp_path, write, text, number_format):
    x = np.arange(20, 80)
    y = x + np.random.default_rng(0).normal(0, 1, 60)
    model = fit_table(pd.DataFrame({"x": x, "y": list(map(write, y))}), "y")
    (path := tmp_path / "new.csv").write_text("name,x\na,40\nb,61\n")
    predictions = model.predict_file(path, tmp_path / "out.csv")["prediction"]
    model.predict_file(path, tmp_path / "out.xlsx")
    assert as_written(tmp_path / "out.csv")["prediction"].str.fullmatch(text).all()
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["D2"]
    assert cell.number_format.endswith(number_format)
    for name in "out.csv", "out.xlsx":
        back = read_table(tmp_path / name)["prediction"]
        back = back if number_format == "%" else back / pd.Timedelta(hours=1)
        assert back.tolist() == pytest.approx(predictions.tolist(), rel=0.001)


def test_a_sheet_gets_numbers_and_dates_for_what_a_semicolon_file_wrote(tmp_path):
    times = pd.date_range("2024-01-01 09:00", periods=60, tz="Europe/Oslo")
    x = np.random.default_rng(0).uniform(10, 20, 60)
    model = fit_table(
        pd.DataFrame({"at": times, "x": x.round(2).astype(str), "y": x + np.arange(60)}), "y"
    )
    rows = "at;x;other\n2024-02-01 09:00+01:00;14.066;2.500\n2024-02-02 09:00+01:00;tbc;1.125"
    (tmp_path / "new.csv").write_text(rows)
    model.predict_file(tmp_path / "new.csv", tmp_path / "out.xlsx")
    _, first, second = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert first[:3] == (datetime(2024, 2, 1, 9), 14.066, 2.5) and second[1] == "tbc"
