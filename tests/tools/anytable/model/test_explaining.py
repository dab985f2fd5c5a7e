"""Explanations, importance and effects, and the numbers in the figures that show them."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anytable.model.explaining import TOGETHER, linked, share_out
from helpers import Category, Number, Product, fit_model, fit_table
from helpers.workbook import reports
from tests.support.made_up import shops

TABLE = shops()


@pytest.fixture(scope="module", params=[False, True], ids=["plain", "log"])
def model(request):
    return fit_table(TABLE, "sales", log=request.param)


@pytest.fixture(scope="module")
def straight():
    """y = 3a - 2b + 10 if c is "up", with a uniform on 0 to 10 and b on 0 to 1."""
    rng = np.random.RandomState(0)
    rows = pd.DataFrame({"a": rng.uniform(0, 10, 900), "b": rng.rand(900)})
    rows["c $x$"] = rng.choice(["up", "down"], 900)
    rows["y"] = 3 * rows["a"] - 2 * rows["b"] + 10 * (rows["c $x$"] == "up")
    return rows, fit_model(rows, "y", [Number("a"), Number("b"), Category("c $x$")])


@pytest.fixture
def figure(monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.gcf().canvas.draw())
    yield plt.gcf
    plt.close("all")


def test_lines_add_up_and_each_has_the_sign_of_its_column_s_own_effect(model):
    for _, row in shops(6, seed=1).iterrows():
        table, prediction = model.explain(row), model.predict(row)[0]
        assert set(table.index[1:]) - {TOGETHER} == set(model.columns) <= set(TABLE)
        assert table["effect"].sum() == pytest.approx(prediction, rel=1e-12)
        assert table["running total"].iloc[-1] == pytest.approx(prediction, rel=1e-12)
        assert table["contribution"].sum() == pytest.approx(model.scale.forward(prediction))
        for name in ["size", "staff", "region", "late"]:
            others = pd.DataFrame([row] * len(TABLE)).assign(**{name: TABLE[name].to_numpy()})
            moves = model.scale.forward(prediction) - model.scale.forward(model.predict(others))
            slack = 0.02 * moves.std()
            assert abs(table["contribution"][name] - moves.mean()) <= abs(moves.mean()) / 2 + slack
            assert np.sign(table["effect"][name]) == np.sign(table["contribution"][name])


def test_an_interaction_that_does_not_apply_is_not_charged_to_a_column(model):
    row = TABLE.iloc[0].to_dict() | {"staff": 18.0}
    assert abs(model.explain(row | {"late": "no"})["effect"]["staff"]) < 12  # The truth is 4.
    assert model.explain(row | {"late": "yes"})["effect"]["staff"] > 55  # The truth is 112.


def test_a_sum_of_lines_is_taken_apart_exactly(straight):
    rows, model = straight
    effects = model.explain({"a": 9, "b": 1, "c $x$": "down"})["effect"]
    expected = [rows["y"].mean(), 3 * (9 - rows["a"].mean()), -10 * (rows["c $x$"] == "up").mean()]
    assert effects.tolist() == pytest.approx([*expected, -2 * (1 - rows["b"].mean())], abs=0.01)


def test_what_no_single_column_accounts_for_gets_its_own_line():
    rows = pd.DataFrame({"a": [-1.0, 1, -1, 1] * 10, "b": [-1.0, -1, 1, 1] * 10})
    model = fit_model(rows.assign(y=rows.a * rows.b), "y", [Product(Number("a"), Number("b"))])
    effects = model.explain({"a": 1, "b": 1})["effect"]
    assert effects.tolist() == pytest.approx([0, 0.5, 0.5, 0][: len(effects)], abs=1e-3)
    rows["c"] = np.repeat([-1.0, 1], 20)
    cube = Product(Product(Number("a"), Number("b")), Number("c"))
    model = fit_model(rows.assign(y=rows.a * rows.b * rows.c), "y", [cube])
    effects = model.explain({"a": 1, "b": 1, "c": 1})["effect"]
    assert effects.tolist() == pytest.approx([0, 0.5, 0.5, 0.5, -0.5], abs=1e-3)
    assert effects.index[-1] == TOGETHER


@given(st.lists(st.integers(-99, 99), min_size=1, max_size=6), st.integers(-300, 300))
def test_sharing_keeps_signs_and_closes_the_gap_if_it_can(own, total):
    own = np.array(own, dtype=float)
    shared = share_out(own, total)
    assert (np.abs(shared - own) <= np.abs(own) / 2).all()
    if abs(total - own.sum()) <= np.abs(own).sum() / 2:
        assert shared.sum() == pytest.approx(total, abs=1e-9)


def test_odd_rows_are_explained_and_several_are_refused(model):
    row = TABLE.iloc[0].to_dict() | {"region": "Mars", "size": None, "opened": None}
    assert model.explain(row)["effect"].sum() == pytest.approx(model.predict(row)[0])
    with pytest.raises(ValueError, match="one row, not 2"):
        model.explain(TABLE.head(2))


def test_importance_is_the_mean_move_in_the_target_s_units(straight):
    found = straight[1].importance()
    assert list(found.index) == ["a", "c $x$", "b"]
    assert found.tolist() == pytest.approx([10, 5, 2 / 3], rel=0.08)  # A third of each range.


def test_a_column_that_was_left_out_has_no_importance(model):
    found = model.importance()
    assert set(found.index) == set(TABLE) - {"sales"}
    assert found.index[0] == "size" and found["id"] == 0 and found.is_monotonic_decreasing
    assert found.equals(model.importance())


def test_effects_trace_the_true_rule(straight, model):
    curve = straight[1].effect("a")
    assert np.diff(curve) / np.diff(curve.index) == pytest.approx(3, abs=1e-3)
    regions = model.effect("region")
    assert regions["South"] - regions["North"] == pytest.approx(40, abs=8)
    assert model.effect("opened").index.dtype.kind == "M"
    with pytest.raises(ValueError, match="Did you mean 'size'"):
        model.effect("sise")
    with pytest.raises(ValueError, match="does not use 'id'"):
        model.effect("id")


def test_the_effect_figure_draws_each_column_s_curve(model, figure):
    reports.effects(model, ["size", "region", "opened", "sign"], source="a.csv")
    size, region, *_ = axes = figure().axes
    assert [ax.get_xlabel() for ax in axes] == ["size", "region", "opened", "sign"]
    assert np.array_equal(size.lines[0].get_xydata(), model.effect("size").reset_index())
    names = [text.get_text() for text in region.get_xticklabels()]
    assert dict(zip(names, region.lines[0].get_ydata(), strict=True)) == dict(
        model.effect("region")
    )
    assert "a.csv" in figure().get_suptitle()


def bars(figure):
    ax = figure().axes[0]
    names = [text.get_text() for text in ax.get_yticklabels()]
    return dict(zip(names, [bar.get_width() for bar in ax.patches], strict=True))


def test_the_importance_figure_draws_the_importances(straight, figure):
    reports.importance(straight[1])
    assert bars(figure) == dict(straight[1].importance())


def test_the_bars_of_an_explanation_add_up_even_when_some_are_merged(model, figure):
    row = TABLE.iloc[3]
    reports.explanation(model, row, most=2)
    effects, drawn = model.explain(row)["effect"], bars(figure)
    assert list(drawn)[0] == f"{effects.index[1]} = {row[effects.index[1]]}"
    assert list(drawn.values())[:2] == pytest.approx(effects.iloc[1:3].tolist(), abs=0.5)
    assert sum(drawn.values()) == pytest.approx(effects.iloc[1:].sum(), abs=1.5)


@pytest.mark.parametrize(
    "numbers, written",
    [
        ([1011.62, 1012.04, 1012.47], ["1,011.620", "1,012.040", "1,012.470"]),
        ([1_204_321, 1_500_049, 2_100_000], ["1,204,000", "1,500,000", "2,100,000"]),
        ([-0.00001, 0.002, 0.0412], ["0.0000", "0.0020", "0.0412"]),
        ([-np.inf, 5.25, np.inf], ["-inf", "5.25", "inf"]),
    ],
)
def test_a_range_is_written_as_finely_as_its_width_needs(numbers, written):
    table = pd.DataFrame([numbers], columns=["low", "prediction", "high"])
    assert reports.round_ranges(table).iloc[0].tolist() == written


def test_true_and_false_can_be_drawn_and_explained(figure):
    rows = TABLE[["size", "sales"]].assign(late=TABLE["late"] == "yes").head(60)
    model = fit_table(rows, "sales")
    reports.effects(model, "late")
    assert [text.get_text() for text in figure().axes[0].get_xticklabels()] == ["False", "True"]
    assert model.explain({"size": 50, "late": True})["effect"]["late"] > 0


def test_linked_columns_that_cancel_do_not_outrank_the_real_driver(figure):
    rng = np.random.RandomState(0)
    rows = pd.DataFrame({"homes": rng.uniform(0, 100, 500), "income": rng.uniform(0, 30, 500)})
    rows["rooms"] = rows["homes"] + rng.uniform(0, 9, 500)
    rows["y"] = rows["income"] + rows["rooms"] - rows["homes"]
    model = fit_model(rows, "y", [Number("homes"), Number("income"), Number("rooms")])
    assert [sorted(names) for names in linked(model)] == [["homes", "rooms"]]
    found = model.importance()[["income", "rooms", "homes"]]
    assert found.tolist() == pytest.approx([10, 1.5, 1.5], rel=0.1)
    reports.effects(model, ["income", "rooms"])
    assert ["linked" in ax.get_xlabel() for ax in figure().axes] == [False, True]


def accounts(rng, spread, n=300):
    """Revenue about 100 and cost about 90, which ``spread`` sets apart."""
    rows = pd.DataFrame({"revenue": rng.normal(100, 20, n), "staff": rng.normal(size=n)})
    rows["cost"] = rows["revenue"] - 10 + rng.normal(0, spread, n)
    rows = rows - rows.mean() + pd.Series({"revenue": 100, "cost": 90, "staff": 0})
    return fit_model(
        rows.assign(profit=rows["revenue"] - rows["cost"]), "profit", [*map(Number, rows)]
    )


def test_linked_columns_that_pull_apart_both_show_and_are_marked(figure):
    model, row = accounts(np.random.RandomState(0), 5), {"revenue": 120, "cost": 120, "staff": 0}
    table = model.explain(row).loc[["revenue", "cost", "staff"]]
    assert table["effect"].tolist() == pytest.approx([20, -30, 0], abs=0.5)
    assert table["linked"].tolist() == [True, True, False]
    assert (table + 0).shape == table.shape  # Learners' copies of lesson 14 do arithmetic on it.
    reports.explanation(model, row)
    assert list(bars(figure))[:3] == ["cost = 120 (linked)", "revenue = 120 (linked)", "staff = 0"]


@pytest.mark.parametrize("seed", range(5))
def test_only_columns_that_move_as_one_are_linked(seed):
    rng = np.random.RandomState(seed)
    assert linked(accounts(rng, rng.uniform(1, 8))) == [["cost", "revenue"]]
    assert linked(accounts(rng, rng.uniform(20, 60))) == []


def test_a_model_of_labels_alone_has_no_linked_columns():
    model = fit_model(TABLE, "sales", [Category("region")])
    assert linked(model) == [] and model.importance()["region"] > 0
