"""Written tables: text stays text, and a file is whole or absent."""

import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anytable.reading import writing
from anytable.reading.writing import write_table

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1+1", " =A1", "-1\n=2", "+44 (0)20"]
HARMLESS = ["-5", "-1,5", "+3.5e-2", "-$1,200", "-12%", "-", "007", "café", 'a "b",\nc', "#N/A"]


def cells(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_csv_marks_only_text_that_would_be_computed(tmp_path):
    table = pd.DataFrame({"=name": FORMULAS + HARMLESS, "n": -1.5})
    before = table.copy()
    write_table(table, tmp_path / "a.csv")
    expected = ["'" + text for text in FORMULAS] + HARMLESS
    assert cells(tmp_path / "a.csv") == [["'=name", "n"], *([text, "-1.5"] for text in expected)]
    assert table.equals(before)


def test_excel_stores_text_as_text_and_numbers_as_numbers(tmp_path):
    table = pd.DataFrame({"=name": FORMULAS + HARMLESS, "n": -1.5, "gap": np.nan})
    write_table(table.assign(day=pd.Timestamp("2024-03-01"), end=np.inf), tmp_path / "a.XLSX")
    sheet = openpyxl.load_workbook(tmp_path / "a.XLSX").active
    assert [cell.value for cell in sheet["A"]] == ["=name", *FORMULAS, *HARMLESS]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert [cell.value for cell in sheet[2]][1:] == [-1.5, None, pd.Timestamp("2024-03-01"), "inf"]


@given(st.lists(st.text("=+-@ \t\r\n,\"'1aé", max_size=5), min_size=1, max_size=6))
def test_csv_text_comes_back_whole(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "text.csv"
    write_table(pd.DataFrame({"text": texts, "n": 1}), path)
    for (cell, _), text in zip(cells(path)[1:], texts, strict=True):
        assert cell in (text, "'" + text)
        assert not cell.lstrip().startswith(("=", "@"))


def test_a_control_character_does_not_stop_excel(tmp_path):
    write_table(pd.DataFrame({"text": ["a\x0bb"]}), tmp_path / "a.xlsx")
    assert pd.read_excel(tmp_path / "a.xlsx", engine="calamine")["text"][0] == "a\x0bb"


@pytest.mark.parametrize("failure", [OSError("No space left"), KeyboardInterrupt()])
def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(tmp_path, monkeypatch, failure):
    def half(table, path, *marks):
        path.write_text("half")
        raise failure

    (tmp_path / "a.csv").write_text("old")
    monkeypatch.setattr(writing, "_write_text", half)
    with pytest.raises(type(failure)):
        write_table(pd.DataFrame({"n": [1]}), tmp_path / "a.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.csv": "old"}


@pytest.mark.parametrize(
    "name, message", [("a.xls", r"\.xlsx"), ("a", r"\.csv"), ("absent/a.csv", "no folder .*absent")]
)
def test_a_bad_name_is_explained(tmp_path, name, message):
    with pytest.raises((ValueError, OSError), match=message):
        write_table(pd.DataFrame({"n": [1]}), tmp_path / name)
    assert not list(tmp_path.iterdir())
