"""Files as people save them give the right table, or a message that names the cause."""

import gzip
import os
import re
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from anytable.reading import grid, reading
from anytable.reading.reading import read_cells, read_table

quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

CLEAN = "town,sold,area,price\nKöln,2024-01-15,81.5,1200\nLyon,2024-02-03,64.25,950\nOslo,2024-03-09,70,3100\n"  # noqa: E501
HEADER, FIRST, *REST = CLEAN.splitlines(keepends=True)
BODY = FIRST + "".join(REST)
TABLE = pd.DataFrame(
    {
        "town": ["Köln", "Lyon", "Oslo"],
        "sold": pd.to_datetime(["2024-01-15", "2024-02-03", "2024-03-09"]).as_unit("us"),
        "area": [81.5, 64.25, 70],
        "price": [1200, 950, 3100],
    }
)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "mine.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "mine.xlsx")
        return tmp_path / "mine.xlsx"

    return workbook


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\r\r" + CLEAN.replace("\n", "\r"),
        CLEAN + "\n\n",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        *[CLEAN.replace(",", sep) for sep in [";", "\t", "|", ", ", " , ", "   "]],
        *[CLEAN.encode(encoding) for encoding in ["utf-8-sig", "utf-16", "utf-32"]],
        CLEAN.replace("ö", "o\u0308"),
    ],
)
def test_a_clean_file_is_read_without_remark(read, caplog, content):
    pd.testing.assert_frame_equal(read(content), TABLE)
    assert not caplog.messages


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        (CLEAN.encode("cp1252"), "encoding="),
        (CLEAN.replace(",", ";").replace(".", ","), "'81,5' as 81.5"),
        (CLEAN.replace("1200", '"$1,200 "'), "'$1,200' as 1200"),
        (CLEAN.replace("2024-01-15", "15/01/2024"), "'15/01/2024' as 2024-01-15"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "separator"),
        ("Sales, by town\n\n" + CLEAN, "1 row (1), above the header: 'Sales by town'"),
        ("Sales,,,\nExported,2024-05-01,,\n" + CLEAN, "2 rows (1, 2), above the header"),
        ("Place,Place,Size,Size\n" + CLEAN, "above the header"),
        (HEADER + ",,m2,EUR\n" + BODY, "1 row (2), holding units"),
        (HEADER + FIRST + "\n,,,\n" + "".join(REST), "2 rows (3, 4), empty"),
        (HEADER + FIRST + HEADER + "".join(REST), "1 row (3), repeating the header"),
        (CLEAN + "Total,,215.75,5250\n", "1 row (5), holding totals"),
        (CLEAN + ",,215.75,5250\n", "1 row (5), holding totals"),
        (CLEAN + "TOTAL:,,,5250\n\nSource: me\n", "1 row (7), holding titles or notes"),
        (CLEAN.replace("\n", ",\n"), "1 column with no name"),
        ("".join("," + line for line in CLEAN.splitlines(True)), "1 column with no name"),
        (CLEAN + "Total,,215.75,5250\nCount,,3,3\n", "2 rows (5, 6), holding totals"),
        (CLEAN + "Average,,71.92,1750\nMax,,81.5,3100\nMin,,64.25,950\n", "3 rows (5, 6, 7)"),
        (CLEAN + "Mittelwert,,71.9,1750\nHöchstwert,,81.5,3100\n", "2 rows (5, 6)"),
        (CLEAN + "All shops,,215.75,5250\n", "1 row (5), holding totals"),
        (CLEAN + "Yhteensä,,215.75,5250\n", "1 row (5), holding totals"),
        (CLEAN + "Aantal,,3,3\nEindtotaal,,215.75,5250\n", "2 rows (5, 6)"),
        (CLEAN + "Massimo,,81.5,3100\nMinimo,,64.25,950\n", "2 rows (5, 6)"),
        (CLEAN + "Summe,,215.75,5250\nVorjahr,,190,4800\n", "2 rows (5, 6)"),
        (HEADER + "I alt,,215.75,5250\n" + BODY, "1 row (2), holding totals"),
        (CLEAN + "Total,,,9999\n", "1 row (5), holding totals"),
        (f"North\n{HEADER}{FIRST}\nSouth\n{HEADER}{''.join(REST)}", "1 row (6), repeating"),
        (f"{HEADER}{FIRST}Region,South\n{HEADER}{''.join(REST)}", "titles or notes: 'Region"),
        ("".join(f"{line},,\n" for line in CLEAN.replace(",", ";").splitlines()), "pads"),
        (CLEAN.replace("\n", ";;\n"), "pads"),
    ],
)
def test_an_untidy_file_gives_the_same_table_and_says_how(read, caplog, tmp_path, content, remark):
    pd.testing.assert_frame_equal(read(content), TABLE)
    assert remark in caplog.text and str(tmp_path) not in "".join(caplog.messages)


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("a;b\n1,5;2\n", {"a": [1.5], "b": [2]}),
        ("a;b\n1,5;2,5\n3,5;4,5\n", {"a": [1.5, 3.5], "b": [2.5, 4.5]}),
        ("a, m;b, kg\n1,5;2,5\n", {"a, m": [1.5], "b, kg": [2.5]}),
        ("a;b\n1.234;2,5\n", {"a": [1234], "b": [2.5]}),
        ("a;b\n1.234;2.5\n", {"a": [1.234], "b": [2.5]}),
        ('a,b\n1.234,"5,678"\n', {"a": [1.234], "b": [5678]}),
        ("a\tb\n1.234\t5\n", {"a": [1.234], "b": [5]}),
        ("a,b\nx;y;z,1\nu;v;w,2\n", {"a": ["x;y;z", "u;v;w"], "b": [1, 2]}),
        (
            "wall,n\nNone,1\nStone,2\nBrick,3\n",
            {"wall": ["None", "Stone", "Brick"], "n": [1, 2, 3]},
        ),
        ("zip,n\n01234,1\n98178,2\n", {"zip": ["01234", "98178"], "n": [1, 2]}),
        ("a,b\nx,y\nu,v\n", {"a": ["x", "u"], "b": ["y", "v"]}),
        ("land,2019,2020\nA,1,5\nB,2,7\n", {"land": ["A", "B"], "2019": [1, 2], "2020": [5, 7]}),
        ("land,2010,2015,2016\nA,1,5,2\n", {"land": ["A"], "2010": [1], "2015": [5], "2016": [2]}),
        ("0,1,2\n5,3,1\n", {"0": [5], "1": [3], "2": [1]}),
        ("y,1,2,3\n5,3,1,8\n6,1,1,1\n", {"y": [5, 6], "1": [3, 1], "2": [1, 1], "3": [8, 1]}),
        (",a\n0,5\n1,7\n", {"column_1": [0, 1], "a": [5, 7]}),
        ("a, a ,a_2\n1,2,4\n", {"a": [1], "a_2_": [2], "a_2": [4]}),
        ('a,b\n"two\nlines",1\n5" nail,2\n', {"a": ["two\nlines", '5" nail'], "b": [1, 2]}),
        ("a,b,c\nBP,UK,1\nTotal,FR,5\n", {"a": ["BP", "Total"], "b": ["UK", "FR"], "c": [1, 5]}),
        ("a,b\n1,1\n2,2\n3,3\n6,6\n", {"a": [1, 2, 3, 6], "b": [1, 2, 3, 6]}),
        ("Report,Sales\nDate,2024-01-01\n\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ('price\n"$1,200"\n$950\n', {"price": [1200, 950]}),
        ("Made on 1 May, by me, at home\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("x|y\n---|---\n1|2\n", {"x": [1], "y": [2]}),
        ("r,Jan 2024,Feb 2024\nN,1,2\n", {"r": ["N"], "Jan 2024": [1], "Feb 2024": [2]}),
        (
            "state,n\nGood,5\nFair,2\nAverage,9\n",
            {"state": ["Good", "Fair", "Average"], "n": [5, 2, 9]},
        ),
        (
            "r,n\na,5\nb,6\nSous-total,11\nc,1\nd,3\nDelsumma,4\nTotalt,15\n",
            {"r": list("abcd"), "n": [5, 6, 1, 3]},
        ),
        ("who,n\nAnn,5\nBo,9\nMax,2\n", {"who": ["Ann", "Bo", "Max"], "n": [5, 9, 2]}),
        (
            "r,n\nN,2\nN,3\nN Total,5\nS,4\nS,7\nS Total,11\nTotal,16\n",
            {"r": list("NNSS"), "n": [2, 3, 4, 7]},
        ),
        (
            "id,Price,,Size,\n,2023,2024,2023,2024\na,1,2,3,4\n",
            {"id": ["a"], "Price 2023": [1], "Price 2024": [2], "Size 2023": [3], "Size 2024": [4]},
        ),
        (
            ";Preis;;Menge;\nNr;von;bis;von;bis\n7;1;2;3;4\n",
            {"Nr": [7], "Preis von": [1], "Preis bis": [2], "Menge von": [3], "Menge bis": [4]},
        ),
        ("id,a,a\n,min,max\n7,1,2\n", {"id": [7], "a min": [1], "a max": [2]}),
        ("size,price\nr1,50,100\n", {"column_1": ["r1"], "size": [50], "price": [100]}),
        ('"a" "b"\n"1" 5 2\n"2" 3 4\n', {"column_1": [1, 2], "a": [5, 3], "b": [2, 4]}),
        ("n;temp,,\n1;2,5;;,\n2;3,,\n", {"n": [1, 2], "temp": [2.5, 3]}),
        ("a;b\n21.300,-;1\n1.100,50;2\n", {"a": [21300, 1100.5], "b": [1, 2]}),
        ("a;b\n12.500;1\n900;2\n", {"a": [12500, 900], "b": [1, 2]}),
        ("a\tb\n12.500\t1,5\n900\t2\n", {"a": [12500, 900], "b": [1.5, 2]}),
        ("a\tb\n12.500\t1\n1.000\t2\n", {"a": [12.5, 1], "b": [1, 2]}),
        ("a,b\n26h 5m,1\n", {"a": [pd.Timedelta("26h 5m")], "b": [1]}),
        ("[id],[n]\n1,2\n", {"[id]": [1], "[n]": [2]}),
    ],
)
def test_small_files(read, content, columns):
    assert read(content).to_dict("list") == columns


def test_rows_with_gaps_or_stray_words_are_kept(read):
    table = read("x,y\n,tbd\n1,2\n3,4\n5,6\n7,\n")
    assert len(table) == 5 and table["y"].sum() == 12


def test_windows_text_late_in_a_long_file(read):
    table = read(("name,n\n" + "tea,1\n" * 50_000 + "café €,2\n").encode("cp1252"))
    assert len(table) == 50_001 and table["name"].iloc[-1] == "café €"


def test_a_code_late_in_a_long_file(read):
    assert read("zip,n\n" + "98178,1\n" * 5000 + "01234,2\n")["zip"].iloc[-1] == "01234"


def test_one_date_column_settles_another(read):
    assert read("a,b\n01/02/2024,25/02/2024\n")["a"][0].month == 2


def test_totals_that_add_up_nothing_are_kept_and_pointed_out(read, caplog):
    assert len(read("region,n\nN,2\nN,3\nN Total,9\nS,4\n")) == 4
    assert "Kept 1 row that may hold totals or means, first row 4" in caplog.text


def test_numbers_that_may_be_serial_dates_are_pointed_out(read, caplog):
    assert read("sold,n\n45306,1\n45325,2\n")["sold"][0] == 45306 and "dates" in caplog.text


@pytest.mark.parametrize(
    ("foot", "rows"),
    [
        ("Średnia,20.5,7", 9),
        ("Average,20.5,7", 8),
        ("Whole chain,164,56\nRows,8,8", 8),
        ("S8,20,7.5", 9),
        ("S8,31,8.5", 9),
    ],
)
def test_a_long_sum_needs_no_label_but_a_mean_does(read, foot, rows):
    shops = "".join(f"S{i},{10 + 3 * i},{5 + i % 4}.5\n" for i in range(8))
    assert len(read(f"shop,a,b\n{shops}{foot}\n")) == rows


@pytest.mark.parametrize(
    "rows",
    [
        "Ann,3,0,0|Gus,5,1,1|Mina,3,1,1|Media,1,1,1|Max,3,0,|Jo,3,0,1|Ida,1,0,0|Bo,5,1,0",
        "Bo,2,2,5|Cy,0,4,4|Anna,4,4,5|Mittel,,3,0|Kai,2,2,3",
        "Ann,1,30,5|Bo,2,25,4|Max,,30,5",
        "Ann,1,70,5|Bo,2,55,9|Total,,61,7",
        "Ann,2,0,0|Bo,1,0,0|Cy,0,0,0|Di,1,0,0|Ed,1,0,0|Fay,5,0,0",
    ],
)
def test_rows_that_only_look_like_summaries_are_kept(read, rows):
    assert len(read("who,a,b,c\n" + rows.replace("|", "\n"))) == rows.count("|") + 1


def test_a_row_after_a_total_is_no_summary_by_arithmetic_alone(read):
    table = read("who,n\nAnn,2\nBo,3\nCy,7\nTotal,12\nDi,3\n")
    assert table["who"].tolist() == ["Ann", "Bo", "Cy", "Di"]


def test_a_header_that_nothing_confirms_is_pointed_out(read, caplog):
    assert len(read("Ann,Oslo\nBo,Lyon\n")) == 1 and "names=" in caplog.text


@pytest.mark.parametrize("stand_in", [-200, -999, -1e4, 9999, 99.9])
def test_a_stand_in_is_named(read, caplog, stand_in):
    read("co,n\n" + "".join(f"{stand_in if i % 7 == 0 else 1 + i % 6},{i}\n" for i in range(40)))
    assert "'co': 6 cells" in caplog.text and "stand-in" in caplog.text


def test_short_rows_are_kept_and_reported(read, caplog):
    assert read("a,b,c\n1,2,3\n4,5\n6,7,8\n")["c"].isna().tolist() == [False, True, False]
    assert "1 row with fewer cells" in caplog.text


def test_rows_caught_between_two_quotes_are_reported(read, caplog):
    read('a,b\n"big,1\nsmall,2\nnail 5",3\nx,4\n')
    assert "span" in caplog.text


@pytest.mark.parametrize(
    ("content", "message", "options", "first"),
    [
        ("a;b\n1.234;2\n", r"'a', '1.234'.*decimal=", {"decimal": ","}, 1234),
        ("a\tb\n12.500\t1\n900\t2\n15.250\t3\n", "12.5 or 12500", {"decimal": ","}, 12500),
        ("a;b\n1,234;2\n", r"'a', '1,234'.*decimal=", {"decimal": ","}, 1.234),
        ("a,b\n01/02/2024,2\n", "dayfirst=", {"dayfirst": True}, datetime(2024, 2, 1)),
        ("5,2.5\n3,4.5\n", r"no header.*names=", {"names": ["a", "b"]}, 5),
        ("x,5,2.5\ny,3,4.5\n", "no header.*header_row=1", {"header_row": 1}, "y"),
        ("a,b\n1,2\n".encode("utf-16-le"), "encoding=", {"encoding": "utf-16-le"}, 1),
    ],
)
def test_the_named_argument_settles_it(read, content, message, options, first):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **options).iloc[0, 0] == first


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (" \n,,\n", "empty"),
        ("a,b\n", "no rows"),
        ("<!DOCTYPE html><html><p>a,b</p></html>", "web page"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        ('{\n "a": [1, 2]\n}', "JSON"),
        (b"%PDF-1.7\n\xe2\xe3", "PDF"),
        ("404: Not Found", "failed download"),
        (gzip.compress(CLEAN.encode(), mtime=0), "compressed"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("Dear reader this is a letter\nand it has no table in it\n", "lines of text"),
        ('"a,b"\n"1,""x"""\n"2,""y"""\n', "wrapped in quotes"),
        ('"a,b"\n"1,5"\n"2,7"\n', "wrapped in quotes"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "row 3 has 3 cells.*has 2"),
        ("a,b\n7,1,2\n5,3,4\n", "row 2 has 3 cells"),
        ("a,b\n" + "1,2\n" * 300 + "3,4,5\n", "row 302 has 3 cells"),
        ("red,S\nblue,M\nred,L\ngreen,M\n", "no header"),
        ("a,b\n" + "1,2\n" * 4 + "\nb,c\n5,6\n7,8\n", "row 7 starts a second table"),
        ("a,b\n" + "1,2\n" * 4 + "b,a\n5,6\n7,8\n", "row 6 starts a second table"),
        ('a,b\n"x,1\ny,2\nz,3\n', "never closed"),
        ("a," * 2001 + "\n" + "1," * 2001, "limit is 2,000"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_not_a_table_is_refused(read, content, cause):
    with pytest.raises(ValueError, match=f"mine.csv.*{cause}"):
        read(content)


@pytest.mark.parametrize(
    "options",
    [{"sep": ";;"}, {"decimal": "x"}, {"header_row": 0}, {"encoding": "ascii"}, {"names": ["a"]}],
)
def test_a_wrong_argument_is_named(read, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read(CLEAN, **options)


def test_a_folder_or_a_missing_file(tmp_path):
    with pytest.raises(ValueError, match="folder"):
        read_table(tmp_path)
    (tmp_path / "Sales.csv").touch()
    with pytest.raises(
        FileNotFoundError, match="'sale.csv' in .*Did you mean 'Sales.csv'"
    ) as error:
        read_table(tmp_path / "sale.csv")
    assert str(tmp_path) in str(error.value)
    with pytest.raises(FileNotFoundError, match="no 'data' in the folder"):
        read_table(tmp_path / "data" / "sales.csv")
    with pytest.raises(FileNotFoundError, match="forward slashes"):
        read_table("C:\temp\new.csv")


def test_cells_as_written(tmp_path):
    (tmp_path / "a.csv").write_text("Class list\n\nid;paid\n007; 1.500 €\n12;\n", "utf-8")
    cells = read_cells(tmp_path / "a.csv")
    assert cells.to_dict("list") == {"id": ["007", "12"], "paid": ["1.500 €", ""]}


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CELLS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(grid, limit, 10)
    with pytest.raises(ValueError, match="limit"):
        read(CLEAN)


def test_excel_with_a_title_and_several_sheets(workbook, caplog):
    rows = [["Sales"], [], list(TABLE), *TABLE.to_numpy().tolist(), ["Total", None, None, 5250]]
    path = workbook(About=[["n"], [1]], Data=[[None, *row] for row in rows])
    pd.testing.assert_frame_equal(read_table(path), TABLE)
    assert "'Data'" in caplog.text and "sheet=" in caplog.text and "(1), above" in caplog.text
    assert read_table(path, sheet="About").to_dict("list") == {"n": [1]}
    with pytest.raises(ValueError, match="no sheet 'x'.*About"):
        read_table(path, sheet="x")


def test_a_workbook_that_unpacks_beyond_the_limit(workbook, monkeypatch):
    path = workbook(Data=[["a", "b"], [1, 2]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2_000_000)
    monkeypatch.setattr(grid, "MAX_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="limit is 1,000,000"):
        read_table(path)


def test_a_workbook_with_one_far_off_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ1000000"] = "a", 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match="limit"):
        read_table(tmp_path / "far.xlsx")
    for row in [["a", "b"], [1, 2]]:
        (book["Data"] if "Data" in book else book.create_sheet("Data")).append(row)
    book.save(tmp_path / "far.xlsx")
    for options in {"sheet": "Data"}, {}:
        assert read_table(tmp_path / "far.xlsx", **options).shape == (1, 2)


@pytest.mark.filterwarnings("error")
def test_excel_errors_durations_and_formulas_with_no_results(workbook, caplog):
    rows = [["a", "b", "c"], [1, timedelta(hours=26), "=A2*2"], ["#DIV/0!", None, "=A3*2"]]
    table = read_table(workbook(Data=rows))
    assert table["a"].isna().tolist() == [False, True] and table["b"][0] == timedelta(hours=26)
    assert "'#DIV/0!'" in caplog.text and "2 formulas missing, first C2" in caplog.text


def test_formulas_that_a_script_saved_as_zero(workbook, tmp_path, caplog):
    path = workbook(Data=[["a", "b"], [1, "=A2*2"], [2, "=A3*2"]])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "zero.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>0</v>", old.read(name)))
    assert read_table(tmp_path / "zero.xlsx")["b"].isna().all() and "2 formulas" in caplog.text


def test_merged_cells(workbook, caplog):
    rows = [["town", "Price"], [None, 2023, 2024], ["Oslo", 1, 2], [None, 3, 4], ["Lyon", 5, 6]]
    book = openpyxl.load_workbook(path := workbook(Data=rows))
    for cells in "A1:A2", "B1:C1", "A3:A4":
        book["Data"].merge_cells(cells)
    book.save(path)
    table = read_table(path)
    assert list(table) == ["town", "Price 2023", "Price 2024"] and "merged" in caplog.text
    assert table["town"].tolist() == ["Oslo", "Oslo", "Lyon"]


def test_a_workbook_that_counts_days_from_1904(workbook, caplog):
    book = openpyxl.load_workbook(
        path := workbook(Data=[["date", "n"], [datetime(2024, 1, 31), 1]])
    )
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    book.save(path)
    assert read_table(path)["date"][0] == datetime(2024, 1, 31) and "1904" in caplog.text


@quick
@given(
    rows=st.lists(
        st.tuples(
            st.text('abcé ,;"|', max_size=8).map(lambda text: f"x{text}x"),
            st.integers(-(10**9), 10**9),
            st.integers(-(10**6), 10**6).map(lambda n: n + 0.25),
        ),
        min_size=1,
    ),
    sep=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "My data\n", "Data, 2024\n\n", '\n\n5" nails\n']),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_tables_round_trip(read, rows, sep, decimal, encoding, title, end):
    table = pd.DataFrame(rows, columns=["name", "n", "size"])
    text = title + table.to_csv(index=False, sep=sep, decimal=decimal, lineterminator="\n")
    pd.testing.assert_frame_equal(read(text.replace("\n", end).encode(encoding)), table)


@pytest.mark.parametrize("sep", ",;")
@pytest.mark.parametrize(
    "row",
    [
        "a,1,2.5,3",
        "a,01234,2.5,3",
        "a,1.234,2.5,3",
        "a,1,?,3",
        "a,1,,3",
        "a,1,inf,3",
        "a,True,2.5,3",
        "a,12345678901234567,2.5,3",
        "a,1,2.5",
        "a,1,2.5,3,4",
        " NA , 1 ,2.5,3",
        '"a\nb",1,2.5,3',
        '"a,1,2.5,3',
        "",
        ",,,",
        "name,n,x,y",
        "a,1,2.5,03",
        "Total,39800,39900,2800",
    ],
)
def test_the_fast_path_for_large_files_changes_nothing(read, caplog, monkeypatch, row, sep):
    half = "".join(f"town {i},{i},{i}.25,7\n" for i in range(200))
    content = f"name,n,x,y\n{half}{row}\n{half}".replace(",", sep)

    def outcome():
        caplog.clear()
        try:
            table = read(content)
        except ValueError as error:
            return str(error)
        return table.to_csv(), table.dtypes.tolist(), caplog.messages

    expected = outcome()
    monkeypatch.setattr(reading, "LARGE", 2000)
    assert outcome() == expected


@quick
@given(st.one_of(st.binary(), st.text('ab01.,;"\n\r\t -').map(str.encode)))
def test_any_bytes_give_a_table_or_a_message(read, content):
    try:
        assert len(read(content)) > 0
    except ValueError as error:
        assert str(error).startswith("Cannot read mine.csv: ") and str(error).endswith(".")


@pytest.mark.parametrize(
    ("name", "rows", "target", "total"),
    [
        ("student-mat.csv", 395, "G3", 4114),
        ("auto-mpg.csv", 398, "mpg", 9358.8),
        ("laptops.csv", 2160, "Final Price", 2_835_299.18),
        ("used_cars.csv", 4009, "price", 178_613_740),
        ("insurance.csv", 1338, "charges", 17_755_824.99),
        ("kc_house_data.csv", 21_613, "price", 11_672_925_008),
        ("Real estate valuation data set.xlsx", 414, "Y house price of unit area", 15_723.8),
        ("seoul_bikes.csv", 8760, "Rented Bike Count", 6_172_314),
        ("energy.xlsx", 768, "Y1", 17_131.926),
        ("concrete.xls", 1030, "Concrete compressive strength(MPa, megapascals)", 36_892.3709),
        ("weekly_sales.csv", 6435, "Weekly_Sales", 6_737_218_987.11),
        ("flights.xlsx", 10_683, "Price", 97_077_106),
        ("indian_cars.xlsx", 6019, "Price", 57_056.92),
        ("indian_cars.xlsx", 6019, "New_Price", 1_901_434_000),
        ("bengaluru.csv", 13_320, "price", 1_499_374.145),
    ],
)
def test_real_tables(name, rows, target, total):
    data = os.environ.get("WORKBOOK_DATA")
    if not data or not (path := Path(data).parent / "tables" / name).is_file():
        pytest.skip(f"{name} is not in a folder `tables` beside WORKBOOK_DATA")
    table = read_table(path)
    assert len(table) == rows and table[target].sum() == pytest.approx(total, abs=0.01)
