"""New settings leave no old results behind, even when their cell fails."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from helpers import rentals_file
from helpers.workbook.forgetting import result_path

WATCH = """from helpers.workbook import forgetting
forgetting.forget_on_change("PATH", "NAME table model")"""


@pytest.fixture
def shell():
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    for cell in [WATCH, WATCH, "PATH = 'a.csv'", "table, model, mine = 1, 2, 3"]:
        shell.run_cell(cell)
    yield shell
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    "cell", ["PATH = 'b.csv'", "PATH = b.csv", "# Mine\nPATH='b.csv", r'PATH = "C:\Users\b.csv"']
)
def test_results_go_and_the_learner_s_variables_stay(shell, caplog, cell):
    shell.run_cell(cell)
    assert shell.user_ns.get("PATH") != "a.csv" and shell.user_ns["mine"] == 3
    assert not {"table", "model"} & set(shell.user_ns)
    assert ("r before the quotes" in caplog.text) == ("Users" in cell)
    shell.run_cell("model")
    assert caplog.text.count("no model for the present settings") == 1


def test_other_cells_change_nothing(shell, caplog):
    for cell in ["NEW_PATH = 'c.csv'", "PATH == 'a.csv'", "print(PATH)", "unheard_of"]:
        shell.run_cell(cell)
    assert shell.user_ns["model"] == 2 and not caplog.text


def test_a_stop_in_the_job_is_one_sentence_and_other_errors_keep_their_traceback(shell, capsys):
    shell.run_cell("def read(path):\n    raise ValueError('No such sheet.')")
    shell.run_cell("read(PATH)")
    shown = capsys.readouterr().out
    assert "No such sheet." in shown and "Traceback" not in shown
    shell.run_cell("read(mine)")
    assert "Traceback" in capsys.readouterr().out


def test_the_page_goes_to_the_cause_and_not_to_the_cells_that_fail_after_it(shell, monkeypatch):
    shown = []
    monkeypatch.setattr("helpers.workbook.forgetting.display", lambda js, **_: shown.append(js))
    shell.run_cell("PATH = 'b.csv'; table = open(PATH)")
    shell.run_cell("print(PATH, table)")
    assert len(shown) == 1 and "scrollIntoView" in shown[0].data


def test_every_job_has_its_own_plainly_named_file_in_results():
    jobs = [(target, "cars.csv") for target in ["Price", "Gears", "price", "a/b", "a b", "../é"]]
    jobs += [("Price", file) for file in ["cars.xlsx", "old/cars.csv", "x" * 250]]
    jobs += [("Price", "cars.csv", new) for new in ["june.csv", "june.xlsx"]]
    paths = [result_path(*job, suffix=".csv") for job in jobs]
    assert len({path.name.lower() for path in paths}) == len(jobs)
    assert all(str(path.parent) == "results" and len(path.name) < 70 for path in paths)
    assert paths[0].name.startswith("cars-Price-")


def test_the_example_keeps_its_name_in_a_new_kernel():
    assert result_path("Rent", rentals_file(), suffix="") == result_path(
        "Rent", "rentals.csv", suffix=""
    )
