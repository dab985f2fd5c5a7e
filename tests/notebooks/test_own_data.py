"""Lesson 16's own cells, run with other settings."""

import ast
import re

import jupytext
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from coursekit.commands.copies import lessons
from tests.support.made_up import shops


def code_cells():
    notebook = next(path for path in lessons() if path.name.startswith("16"))
    return [cell.source for cell in jupytext.read(notebook).cells if cell.cell_type == "code"]


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    """Return a function that runs the cells up to one that holds some text."""
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", plt.close)

    def run(last, only="", **settings):
        variables = {}
        for cell in code_cells():
            for name, value in settings.items():
                cell = re.sub(f"(?m)^{name} = .*", f"{name} = {value!r}", cell)
            if re.search(only, cell):
                exec(cell, variables)
            if last in cell:
                return variables

    kept = []
    for name in ["max_rows", "max_columns", "max_colwidth", "html.use_mathjax"]:
        kept += [f"display.{name}", pd.get_option(f"display.{name}")]
    with plt.rc_context(), pd.option_context(*kept):
        yield run


def test_the_whole_job_by_group_and_date_with_a_fresh_start_before_predicting(lesson, capsys):
    table = shops(150).assign(owner=np.arange(150) % 30)
    table[:140].to_csv("old.csv", sep=";", index=False, date_format="%d %b %Y")
    table[140:].drop(columns="sales").to_excel("new.xlsx", index=False)
    settings = {"PATH": "old.csv", "TARGET": "sales", "GROUPS": "owner", "LATEST": "opened"}
    first = lesson("final.save", **settings)
    assert first["train"]["opened"].max() < first["test"]["opened"].min()
    assert not set(first["train"]["owner"]) & set(first["test"]["owner"])
    assert (first["final"].novelty.groups, first["final"].novelty.time) == (["owner"], "opened")
    assert "sales in old.csv\nbaseline" in capsys.readouterr().out

    second = lesson("load_model(", "use_style|READING", NEW_PATH="new.xlsx", **settings)
    written = pd.read_csv(second["out"], dtype={"id": str})
    assert written["id"].tolist() == table["id"][140:].tolist()
    expected = list(first["final"].predict(table[140:]))
    assert written["prediction"].tolist() == pytest.approx(expected, rel=1e-3)


def test_every_column_of_a_wide_table_is_listed(lesson):
    table = pd.DataFrame(np.random.RandomState(0).rand(30, 81)).add_prefix("c")
    table.to_csv("wide.csv", index=False)
    shown = lesson("extremes", PATH="wide.csv", TARGET="c0")["summary"]._repr_html_()
    assert all(f">{name}<" in shown for name in table)


def test_no_cell_that_shows_a_result_can_run_on_forgotten_settings():
    cells = code_cells()
    forgotten = {"PATH", *re.search(r'forget_on_change\(\s*"PATH", "(.*?)"', cells[0])[1].split()}
    results = [cell for cell in cells if re.search(r"\b(NAME|SAVED|TARGET)\b", cell)]
    assert len(results) > 12
    for cell in results[1:]:  # The first is the settings.
        names = {node.id for node in ast.walk(ast.parse(cell)) if isinstance(node, ast.Name)}
        assert names & forgotten & {"NAME", "SAVED"}, cell


def test_in_the_example_twelve_weights_beat_the_automatic_model_and_logs_alone_do_not(
    lesson, capsys
):
    found = lesson("only for the example", "use_style|READING|_table\\(|y_test|readable")
    automatic, logs, small = re.findall(
        r"(?m)^(?:fit_table|least).*: (\d+)", capsys.readouterr().out
    )
    assert int(small) < int(automatic) < int(logs)
    assert len(found["small"].weights) + 1 == 12


def test_a_second_target_leaves_the_first_model_and_its_predictions(lesson, tmp_path):
    shops(60).assign(staff=np.arange(60) % 7).to_csv("shops.csv", index=False)
    for target in ["sales", "staff"]:
        only = "use_style|READING|final.save"
        lesson("load_model(", only, PATH="shops.csv", TARGET=target, NEW_PATH="shops.csv")
    kept = sorted(path.suffix for path in (tmp_path / "results").iterdir())
    assert kept == [".csv", ".csv", ".model", ".model"]
