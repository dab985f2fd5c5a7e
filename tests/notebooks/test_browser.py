"""A learner's first sitting, in real JupyterLab."""

import pytest

from coursekit.commands.progress import report
from tests.support.browser import CHROMIUM, Lesson, jupyterlab


@pytest.mark.skipif(not CHROMIUM, reason="no Chromium or Chrome was found on PATH")
def test_run_all_a_wrong_answer_a_hint_a_right_answer_and_a_slider(tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect

    with jupyterlab(tmp_path) as page:
        Lesson(page, "00_start_here.ipynb")
        lesson = Lesson.open(page, "07_measuring_error.ipynb")
        lesson.command("notebook:clear-all-cell-outputs")
        lesson.command("notebook:run-all-cells")
        code = [cell for cell in lesson.cells() if cell["cell_type"] == "code"]
        assert all(cell["execution_count"] for cell in code)
        assert not [o for cell in code for o in cell["outputs"] if o["output_type"] == "error"]

        start = "def log_rmse(a, b):\n    return np.mean((np.log1p(a) - np.log1p(b)) ** 2)"
        assert "no square root" in lesson.answer("07-metric", start)
        hint = lesson.active.get_by_text("subtract to get the residuals")
        expect(hint).to_be_hidden()
        lesson.active.get_by_text("Hint 1").click()
        expect(hint).to_be_visible()
        assert lesson.answer("07-metric", start + " ** 0.5").startswith("✓ Correct")

        lesson.select("sliders.outlier")
        image = lesson.active.locator(".jp-RenderedImage img")
        before = image.get_attribute("src")
        lesson.active.locator(".noUi-handle").press("ArrowRight")
        expect(image).not_to_have_attribute("src", before, timeout=30_000)
        lesson.command("docmanager:save")
    assert "solved: 07-metric" in "\n".join(report(tmp_path / "my-work"))
