"""Keep sliders out of saved notebooks, since a slider dies with the kernel that made it."""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"


def forget_on_save(model: dict[str, Any], **_: Any) -> None:
    """JupyterLab's ``pre_save_hook``: save each widget as its text, and not as a broken link."""
    if model["type"] == "notebook":
        for cell in model["content"]["cells"]:
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(WIDGET, None)
