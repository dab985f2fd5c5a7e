"""New settings leave no old results behind, even when their cell fails."""

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

WATCH = (
    "from helpers.workbook import forgetting; forgetting.forget_on_change('PATH', 'table model')"
)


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
