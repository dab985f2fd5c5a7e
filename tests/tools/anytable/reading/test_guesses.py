"""Each guess of the reader from both sides: where it must act, and look-alikes to leave alone."""

import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anytable.reading.cells import Cells, Hints
from anytable.reading.parsing import read_date, read_number
from anytable.reading.reading import read_table
from anytable.reading.schema import Schema
from helpers.method.notes import collect_remarks

few = settings(max_examples=15)
rngs = st.integers(0, 2**32 - 1).map(np.random.default_rng)
seps = st.sampled_from(",;\t")
WORDS = ["tbc", "ask seller", "POA", "sold", "auf Anfrage", "sur demande", "не указано"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("guesses") / "mine.csv"

    def read(rows, sep=","):
        """Return the table, and the kinds of remark made."""
        path.write_text("".join(sep.join(map(str, row)) + "\n" for row in rows), "utf-8")
        with collect_remarks() as remarks:
            return read_table(path), {remark.kind for remark in remarks}

    return read


def shops(rng, size):
    return [[f"shop {i}", *rng.integers(10, 900, 2)] for i in range(size)]


def sums(rows):
    return np.sum([row[1:] for row in rows], axis=0)


HEADER = ["name", "area", "rent"]


@few
@given(rngs, seps, st.integers(2, 60), st.sampled_from(["Total", "Gesamtsumme", "Totaal", "合计"]))
def test_a_total_needs_its_label_or_many_terms(read, rng, sep, size, label):
    rows = shops(rng, size)
    assert len(read([HEADER, *rows, [label, *sums(rows)]], sep)[0]) == size
    table, kinds = read([HEADER, *rows, ["Razem", *sums(rows)]], sep)
    assert len(table) == size + (size < 5) and kinds == {"maybe totals" if size < 5 else "skipped"}
    assert len(read([HEADER, *rows, [label, 5, 7]], sep)[0]) == size + 1


@few
@given(st.integers(10, 60), st.integers(1, 500))
def test_a_multiple_of_equal_numbers_is_no_total_without_its_label(read, size, price):
    rows = [["plan", "price"], *([f"month {i}", price] for i in range(size))]
    assert len(read([*rows, ["bundle", size * price]])[0]) == size + 1
    assert len(read([*rows, ["Total", size * price]])[0]) == size


@few
@given(rngs, seps, st.integers(3, 30), st.sampled_from([["area", "rent"], ["2023", "2024"]]))
def test_a_title_is_no_part_of_the_header_but_a_name_over_two_columns_is(
    read, rng, sep, size, names
):
    rows = shops(rng, size)
    for title in ["Rents"], ["Country", "Norway"], ["Exported", "2024-05-01"]:
        assert list(read([title, ["name", *names], *rows], sep)[0]) == ["name", *names]
    table = read([["name", "Shop", ""], ["", *names], *rows], sep)[0]
    assert list(table) == ["name", *(f"Shop {name}" for name in names)] and len(table) == size
    with pytest.raises(ValueError, match="no header"):
        read(rows, sep)


@few
@given(rngs, st.integers(3, 30), st.sampled_from([",.", ".,"]))
def test_a_decimal_mark_is_proved_by_another_column_or_asked_for(read, rng, size, marks):
    numbers, local = rng.integers(1000, 999_000, size), str.maketrans(",.", marks)
    rows = [[f"{n:,}".translate(local), "2.5".translate(local)] for n in numbers]
    assert read([["a", "b"], *rows], ";")[0]["a"].tolist() == numbers.tolist()
    with pytest.raises(ValueError, match="decimal="):
        read([["a", "b"], *([a, 7] for a, _ in [*rows, ["1,234".translate(local), 0]])], ";")


@few
@given(rngs, st.integers(3, 30), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y"]))
def test_the_order_of_day_and_month_is_proved_or_asked_for(read, rng, size, form):
    days = [datetime(2024, *rng.choice(12, 2, replace=False) + 1) for _ in range(size)]
    with pytest.raises(ValueError, match="dayfirst="):
        read([["on", "n"], *([day.strftime(form), 1] for day in days)])
    days.append(datetime(2024, 3, 25))
    assert read([["on", "n"], *([d.strftime(form), 1] for d in days)])[0]["on"].tolist() == days


@few
@given(rngs, st.integers(2, 60), st.sampled_from(["Average", "Mittelwert", "Moyenne"]))
def test_a_mean_needs_its_label_and_many_terms(read, rng, size, label):
    rows = shops(rng, size)
    means = np.round(sums(rows) / size, 2)
    assert len(read([HEADER, *rows, [label, *means]])[0]) == size + (size < 5)
    assert len(read([HEADER, *rows, ["typical", *means]])[0]) == size + 1
    assert len(read([HEADER, *rows, ["Max", *np.max([r[1:] for r in rows], 0)]])[0]) == size + 1


@given(rngs, st.integers(3, 30))
def test_small_counts_with_gaps_are_never_taken_for_totals(read, rng, size):
    rows = [[f"shop {i}", *rng.integers(0, 4, 2)] for i in range(size)]
    rows[-1][1] = ""
    assert len(read([HEADER, *rows])[0]) == size


@few
@given(rngs, seps, st.integers(4, 30), st.sampled_from(["Source: the census", "* provisional"]))
def test_notes_go_but_a_name_with_no_values_stays(read, rng, sep, size, text):
    rows = shops(rng, size)
    assert len(read([["Rents"], [], HEADER, *rows, [text], [], ["Ann"]], sep)[0]) == size
    for name in "Oslo", "The big shop on the corner by the park", "#12 High St", "(unnamed)":
        rows.insert(rng.choice([rng.integers(size), len(rows)]), [name, "", ""])
    assert len(read([HEADER, *rows], sep)[0]) == size + 4


@few
@given(rngs, st.integers(20, 60), st.sampled_from([["m2", "EUR"], ["(sq ft)", "pcm"]]))
def test_a_row_of_units_goes_but_a_first_row_of_stray_words_stays(read, rng, size, units):
    rows = shops(rng, size)
    assert len(read([HEADER, ["", *units], *rows])[0]) == size
    for first in ["", "tbc", "POA"], ["shop", "tbc", "POA"]:
        table = read([HEADER, first, *rows])[0]
        assert list(table) == HEADER and len(table) == size + 1


@few
@given(rngs, seps, st.integers(2, 30), st.sampled_from(["{} ", " {}", "{}\xa0", "{}"]))
def test_a_repeated_header_is_one_table_and_another_header_is_two(read, rng, sep, size, form):
    header, rows = ["name", form.format("area"), "rent"], shops(rng, size)
    for again in header, [name.upper() for name in header]:
        table = read([["North"], header, *rows, [], ["South"], again, *rows], sep)[0]
        assert list(table) == HEADER and len(table) == 2 * size
    with pytest.raises(ValueError, match="second table"):
        read([header, *rows, *rows, [], ["name", "staff", "sales"], *rows], sep)


@few
@given(rngs, seps, st.integers(0, 2), st.integers(1, 5))
def test_ditto_marks_are_refused_but_quoted_separators_are_read(read, rng, sep, j, dittos):
    rows = shops(rng, 8)
    marked = [[*row[:j], '"', *row[j + 1 :]] for row in rows[1 : 1 + dittos]]
    with pytest.raises(ValueError, match="row 3 .*ditto"):
        read([HEADER, rows[0], *marked, *rows[6:]], sep)
    for text in f"a{sep}", f"{sep}a", sep, "\nnew line", "line\n", f"\na{sep} b\n", '5"', '"':
        quoted = '"' + text.replace('"', '""') + '"'
        marked = [[*row[:j], quoted, *row[j + 1 :]] for row in rows[1 : 1 + dittos]]
        assert len(read([HEADER, rows[0], *marked, *rows[6:]], sep)[0]) == 3 + dittos


@given(rngs, st.integers(40, 400), st.floats(0.02, 0.3))
def test_stray_words_among_quantities_are_gaps_but_among_levels_are_levels(rng, size, share):
    stray = rng.permutation(size) < share * size + 4
    words = rng.choice(rng.choice(WORDS, 4), size)
    rows = pd.DataFrame({"x": np.where(stray, words, rng.integers(1000, 99_000, size))})
    for part in rows, rows.sample(frac=0.8, random_state=0):
        y, [remark] = Schema.learn(part).target(rows, "x")
        assert np.array_equal(np.isnan(y), stray) and len(remark.rows) == stray.sum()
    models = rng.choice(["208", "308", "508", "2008", "3008"], size)
    tickets = np.char.add("PC ", rng.integers(1000, 9000, size).astype(str))
    for cells in np.where(stray, words, models), [*rows["x"], *tickets[: size // 4]]:
        assert Schema.learn({"x": list(cells)}).columns["x"].kind == "text"


@given(rngs, st.integers(40, 400), st.sampled_from([-200, -999, -9999, -99.9]))
def test_an_impossible_number_is_a_stand_in_but_a_price_or_a_refund_is_not(rng, size, stand_in):
    gone = np.arange(size) % 9 == 0
    rows = {"co": rng.uniform(1, 6, size).round(1), "ozone": rng.integers(600, 2000, size)}
    rows = pd.DataFrame({name: np.where(gone, stand_in, cells) for name, cells in rows.items()})
    typed = Schema.learn(rows).apply(rows)[0]
    assert typed[gone].isna().all(axis=None) and (typed == rows)[~gone].all(axis=None)
    plans = rng.choice([5, 9, 19, 29, 49, 79, 99], size)
    for real in 999, 9999, 999.99, -100, -200, -1:
        rows = pd.DataFrame({"x": np.where(gone, real, plans).astype(float)})
        schema = Schema.learn(rows)
        assert schema.apply(rows)[0].equals(rows)
        assert [r.kind for r in schema.remarks] == ["odd number"] * (real != -1)


@given(rngs, st.integers(5, 200))
def test_padded_digits_are_codes_but_quantities_are_not(rng, size):
    numbers = [7, *rng.integers(0, 90_000, size)]
    assert Schema.learn({"x": [f"{n:05}" for n in numbers]}).columns["x"].kind == "text"
    assert Schema.learn({"x": [f"{n}" for n in numbers]}).columns["x"].kind == "number"


@settings(max_examples=20)
@given(
    rngs, st.sampled_from(["${:,.2f}", "{:.3f}", "({:,.0f})", "{:.1f}%", "{:,.1f} m2", "{:.2e}"])
)
def test_reading_numbers_by_layout_changes_nothing(rng, form):
    texts = [form.format(n) for n in rng.normal(size=150) * 10.0 ** rng.integers(-3, 17, 150)]
    texts += [text.translate(str.maketrans(",.", ".,")) for text in texts]
    cells = Cells(
        "x", np.array([*texts, "$ -", "5k", "21.300,-", "１２", 1.234, ""], object), Hints()
    )
    singly = list(zip(*map(read_number, cells.distinct), strict=True))
    for many, one in zip(cells.read("number"), singly, strict=True):
        np.testing.assert_array_equal(many, np.array(one, dtype=many.dtype))


@pytest.mark.parametrize(
    ("text", "offset"),
    [("2024-01-15 09:30 EST", -5), ("15/01/2024 9:30 AM PDT", -7), ("2024-01-15T09:30+0530", 5.5)],
)
def test_a_zone_by_name_or_by_number(text, offset):
    assert read_date(text).offset == 3600 * offset
    typed = Schema.learn({"at": text}).apply({"at": text})[0]
    assert typed["at"][0] == pd.Timestamp("2024-01-15 09:30") - pd.Timedelta(hours=offset)


def test_a_negative_duration():
    rows = {"late": ["-0:30:00", "1:15:00", "-1h 30m"]}
    assert Schema.learn(rows).apply(rows)[0]["late"].tolist() == [-0.5, 1.25, -1.5]


def book_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(("formulas", "computed"), [(1, True), (1, False), (3, True)])
def test_a_formula_that_gives_zero_is_zero(tmp_path, formulas, computed):
    book = book_of([["a", "b"], [1, 5], *[[2, "=A3-A3"]] * formulas])
    book.calculation.fullCalcOnLoad = None if computed else True
    book.save(tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as old, zipfile.ZipFile(tmp_path / "b", "w") as new:
        for name in old.namelist():
            content = old.read(name).replace(b"<v></v>", b"<v />")
            new.writestr(name, content.replace(b"<v />", b"<v>0</v>"))
    with collect_remarks() as remarks:
        assert read_table(tmp_path / "b")["b"].tolist() == [5] + [0] * formulas
    assert len(remarks) == (not computed)


def test_early_dates_and_hidden_rows(tmp_path, caplog):
    days = [datetime(1850, 3, 4), datetime(1789, 7, 14, 12), datetime(1950, 1, 1)]
    book = book_of([["built", "n"], *([day, -5] for day in days)])
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").to_dict("list") == {"built": days, "n": [-5] * 3}
    assert caplog.messages == ["Read 1 hidden row too, first row 3."]


@pytest.mark.parametrize("days", [1e8, 1e15, -1e300])
def test_an_absurd_duration_is_a_gap_or_a_clear_error(tmp_path, days):
    book = book_of([["took", "n"], [0.5, 1], [0.25, 2], [days, 3]])
    for cell in book.active["A"][1:]:
        cell.number_format = "[h]:mm:ss"
    book.save(tmp_path / "a.xlsx")
    if days == 1e8:
        assert read_table(tmp_path / "a.xlsx")["took"].isna().tolist() == [False, False, True]
    else:
        with pytest.raises(ValueError, match="a.xlsx: .*too large"):
            read_table(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("cells", "kinds"),
    [(["A", '""""'], {"ditto"}), (["24-01-15", "24-02-16"], {"maybe dates"}), (["A", "B"], set())],
)
def test_text_that_may_mean_something_else_is_kept_and_pointed_out(read, cells, kinds):
    table, said = read([["x", "n"], *([cell, 1] for cell in cells)])
    assert said == kinds and table["x"][0] == cells[0]


def test_a_row_with_gaps_above_a_repeated_header_is_no_title(read):
    assert len(read([["x", "y"], [1, 2], [3, ""], ["x", "y"], [4, 5]])[0]) == 3
