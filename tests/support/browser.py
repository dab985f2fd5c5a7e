"""Start the real `workbook` command, and drive its JupyterLab in Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, Request, build_opener

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "google-chrome", "chrome"])), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PANEL = "window.jupyterapp.shell.currentWidget"


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def jupyterlab(folder):
    """Yield the page that the command opens, with its settings kept inside the folder."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token, address = secrets.token_hex(), f"http://127.0.0.1:{port}"
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port",
        str(port),
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    workbook = shutil.which(
        "workbook", path=os.pathsep.join([sys.prefix + "/bin", *os.get_exec_path()])
    )
    settings = {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": str(folder / ".jupyter")}
    # Lay out every cell, and not only those on the screen.
    tracker = folder / ".jupyter/lab/user-settings/@jupyterlab/notebook-extension"
    tracker.mkdir(parents=True, exist_ok=True)
    (tracker / "tracker.jupyterlab-settings").write_text(json.dumps({"windowingMode": "none"}))
    server = subprocess.Popen([workbook, *options], cwd=folder, env=os.environ | settings)
    ask = build_opener(ProxyHandler({})).open
    try:
        for _ in range(300):
            with suppress(OSError), ask(f"{address}/api"):
                break
            time.sleep(0.2)
        with chromium() as browser:
            page = browser.new_page(viewport={"width": 1200, "height": 1000})
            page.set_default_timeout(90_000)
            page.goto(f"{address}/?token={token}")
            yield page
    finally:
        with suppress(OSError):
            ask(Request(f"{address}/api/shutdown?token={token}", method="POST"))
        server.wait(60)


@contextmanager
def reading(page, name):
    """Open a notebook with no kernel, and yield its cells on the page once the text is set."""
    options = {"path": name, "kernelPreference": {"shouldStart": False, "canStart": False}}
    page.evaluate(
        """async (options) => {
          const panel = await window.jupyterapp.commands.execute("docmanager:open", options);
          await panel.revealed;
        }""",
        options,
    )
    page.wait_for_function(
        f"{PANEL}.context.path === '{name}' && {PANEL}.content.widgets.every((cell) =>"
        " cell.model.type !== 'markdown' || cell.node.querySelector('.jp-RenderedMarkdown > *'))"
    )
    try:
        yield page.locator(".jp-NotebookPanel:visible .jp-Cell")
    finally:
        page.evaluate(f"{PANEL}.dispose()")


class Lesson:
    """An open notebook, with a running kernel."""

    def __init__(self, page, name):
        self.page = page
        page.wait_for_function(
            f"window.jupyterapp && {PANEL}?.context?.path === '{name}'"
            f" && {PANEL}.sessionContext.session?.kernel?.status === 'idle'"
        )

    @classmethod
    def open(cls, page, name):
        page.evaluate(
            f"void window.jupyterapp.commands.execute('docmanager:open', {{path: '{name}'}})"
        )
        return cls(page, name)

    def command(self, name):
        self.page.evaluate(f"async () => {{ await window.jupyterapp.commands.execute('{name}') }}")

    def cells(self):
        return self.page.evaluate(f"{PANEL}.content.model.toJSON().cells")

    def select(self, text):
        """Scroll to the first code cell that contains the text, and return its position."""
        sources = [c["source"] if c["cell_type"] == "code" else "" for c in self.cells()]
        index = next(i for i, source in enumerate(sources) if text in source)
        self.page.evaluate(
            f"async () => {{ const book = {PANEL}.content; book.deselectAll();"
            f" book.activeCellIndex = {index}; await book.scrollToItem({index}, 'center') }}"
        )
        return index

    def answer(self, name, code):
        """Type an answer into an exercise's cell, run it, and return the feedback."""
        index = self.select(f'check("{name}"')
        call = self.cells()[index]["source"].splitlines()[-1]
        self.page.evaluate(
            f"source => {PANEL}.content.activeCell.model.sharedModel.setSource(source)",
            f"{code}\n\n{call}",
        )
        self.command("notebook:run-cell")
        return self.cells()[index]["outputs"][-1]["data"]["text/plain"]

    @property
    def active(self):
        return self.page.locator(".jp-NotebookPanel:visible .jp-Cell.jp-mod-active")
