"""Put sliders above a figure, and redraw it when they move."""

import base64
import io
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib import rc_context
from matplotlib.figure import Figure

from coursekit.commands.widgets import WIDGET
from helpers.workbook.plots import STYLE, stamp


def slider(text: str, value: float, low: float, high: float, step: float) -> widgets.FloatSlider:
    """Return a slider from low to high, which starts at value."""
    form = ".2f" if step < 1 else "d"
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, description=text, readout_format=form
    )


def log_slider(text: str, value: float, low: float, high: float) -> widgets.FloatLogSlider:
    """Return a slider from 10 ** low to 10 ** high, which starts at value."""
    return widgets.FloatLogSlider(value, min=low, max=high, step=0.25, description=text)


def interact(draw: Callable[..., None], *controls: Any, panels: int = 1) -> None:
    """Show the sliders and ``draw(*axes, *values)``, with an axes for each panel.

    The figure is an ordinary output and not a widget, so a saved notebook keeps it.
    """

    def picture() -> dict[str, str]:
        with rc_context(STYLE | {"figure.constrained_layout.use": False}):
            figure = Figure()
            # Fixed margins are quicker than fitted ones, and keep the axes still while sliding.
            figure.subplots_adjust(left=0.12, right=0.97, bottom=0.14, top=0.86, wspace=0.3)
            draw(*figure.subplots(1, panels, squeeze=False)[0], *(c.value for c in controls))
            stamp(figure)
            figure.savefig(png := io.BytesIO(), format="png", pil_kwargs={"compress_level": 3})
        return {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": "<Figure>"}

    first = picture()
    names = ", ".join(control.description for control in controls)
    view = {"model_id": widgets.VBox(controls).model_id, "version_major": 2, "version_minor": 0}
    text = f"Run this cell in the notebook to move the figure with sliders: {names}"
    display({WIDGET: view, "text/plain": text}, raw=True)
    shown = display(first, raw=True, display_id=True)
    for control in controls:
        control.style.description_width, control.layout.width = "9em", "min(100%, 34em)"
        control.observe(lambda _: shown.update(picture(), raw=True), names="value")
