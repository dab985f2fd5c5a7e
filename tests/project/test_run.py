"""run.py, on a tiny project whose libraries come from a mirror on the loopback address."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import certifi
import pytest

from tests.support import ROOT

UV = shutil.which("uv", path=ROOT / ".uv" / "bin") or shutil.which("uv")
pytestmark = pytest.mark.skipif(not UV, reason="uv is not installed")
pytest.importorskip("pip")

SETTINGS = """
project = { name = "course", version = "1", dependencies = ["library"] }
dependency-groups = { learner = [], dev = ["tester"] }
build-system = { requires = [], build-backend = "backend", backend-path = ["."] }
"""
BACKEND = """
import os, shutil
def build_editable(folder, *_, **__):
    return os.path.basename(shutil.copy("course-1-py3-none-any.whl", folder))
"""


def wheel(folder, name, command, extra=None):
    """Write a wheel whose command prints its arguments and exits with their number."""
    folder.mkdir(parents=True, exist_ok=True)
    info = f"{name}-1.dist-info"
    files = {
        f"{name}.py": "import sys\ndef main(): print(sys.argv[1:]); return len(sys.argv) - 1",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{command} = {name}:main\n",
        f"{info}/RECORD": "",
    }
    with ZipFile(path := folder / f"{name}-1-py3-none-any.whl", "w") as archive:
        for file, text in (files | (extra or {})).items():
            archive.writestr(file, text)
    return f"{name}==1 --hash=sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}\n"


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "Mes leçons"
    wheel(folder, "course", "workbook", {"_regression_workbook.pth": str(folder)})
    (folder / ".uv" / "bin").mkdir(parents=True)
    shutil.copy(UV, folder / ".uv" / "bin")
    shutil.copy(ROOT / "run.py", folder)
    shutil.copy(ROOT / ".python-version", folder)
    (folder / "pyproject.toml").write_text(SETTINGS)
    (folder / "backend.py").write_text(BACKEND)
    pins = [wheel(tmp_path / "mirror" / name, name, name) for name in ["library", "tester"]]
    (folder / "requirements.lock").write_text("".join(pins))
    return folder


@pytest.fixture
def run(project, tmp_path):
    """Run the project's run.py as someone whose pip is set to use the mirror."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = tmp_path / "pip.conf"
        settings.write_text(f"[global]\nindex-url = http://127.0.0.1:{server.server_port}/\n")
        ours = ("UV_", "PIP_", "SSL_CERT_FILE")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        environment |= {"PIP_CONFIG_FILE": str(settings), "NO_PROXY": "127.0.0.1"}
        environment |= {"UV_NO_CACHE": "1", "UV_NO_CONFIG": "1", "UV_PYTHON_DOWNLOADS": "never"}
        start = partial(subprocess.run, env=environment, capture_output=True, errors="replace")
        yield lambda *command, python=sys.executable: start([python, project / "run.py", *command])
        server.shutdown()


def installed(project):
    return sorted(path.name.split("-")[0] for path in project.glob(".venv/**/*.dist-info"))


def test_test_tools_come_only_when_asked_for_and_later_runs_need_no_mirror(project, run, tmp_path):
    first = run("workbook", "--port", "9000")
    assert (first.stdout.strip(), first.returncode) == ("['--port', '9000']", 2), first.stderr
    assert installed(project) == ["course", "library"]
    assert run("tester").returncode == 0
    assert installed(project) == ["course", "library", "tester"]
    shutil.rmtree(tmp_path / "mirror")
    assert [run(command).stderr for command in ["workbook", "tester"]] == ["", ""]


def test_a_library_that_differs_from_the_lock_is_refused(project, run, tmp_path):
    wheel(tmp_path / "mirror" / "library", "library", "changed")
    result = run("workbook")
    assert result.returncode == 1 and "could not be installed" in result.stderr
    assert "hash" in result.stderr.lower() and installed(project) == []


def test_the_command_is_given_the_certificate_that_pip_is_set_to_use(run, tmp_path):
    certificate = shutil.copy(certifi.where(), tmp_path / "campus.pem")
    with (tmp_path / "pip.conf").open("a") as settings:
        settings.write(f"cert = {certificate}\n")
    for _ in ["the run that installs", "a later one"]:
        shown = run("python", "-c", "import os; print(os.environ['SSL_CERT_FILE'])")
        assert shown.stdout.strip() == str(certificate), shown.stderr


def test_the_course_is_found_without_its_link(project, run):
    assert run("workbook").returncode == 0
    next(project.glob(".venv/**/_regression_workbook.pth")).unlink()
    assert run("python", "-P", "-c", "import backend").returncode == 0


@pytest.fixture
def older(project):
    """An older Python, and the .venv that it made for an earlier release."""
    find = [UV, "python", "find", "--no-project", "--system", ">=3.8,<3.15"]
    if not (python := subprocess.run(find, capture_output=True, text=True).stdout.strip()):
        pytest.skip("no older Python is installed")
    subprocess.check_call([python, "-m", "venv", "--without-pip", project / ".venv"])
    return python


def test_an_older_python_starts_the_course_on_ours(run, older):
    result = run("python", "-V", python=older)
    assert "Rebuilding .venv" in result.stdout and "Python 3.15." in result.stdout, result.stderr
    assert run("workbook", python=older).stdout.strip() == "[]"


def test_a_python_that_cannot_be_had_is_named_and_the_old_environment_kept(project, run, older):
    (project / ".python-version").write_text("3.99")
    before = (project / ".venv" / "pyvenv.cfg").read_text()
    assert "needs Python 3.99" in run("workbook", python=older).stderr
    assert (project / ".venv" / "pyvenv.cfg").read_text() == before


def test_a_folder_that_would_split_the_search_path_is_named(project):
    moved = project.rename(project.with_name(f"2026{os.pathsep}27"))
    result = subprocess.run([sys.executable, moved / "run.py", "workbook"], capture_output=True)
    assert b"Rename" in result.stderr and not (moved / ".venv").exists()
