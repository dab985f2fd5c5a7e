"""Run a command in the project's locked environment, creating it on first use.

    python run.py workbook
    python run.py pytest
    python run.py --group docs python docs/build.py

Only Python and pip are needed. uv goes into .uv/ and the libraries into .venv/, so the system's
Python is left as it is, even where it refuses a plain `pip install`. If that Python is not the
course's version, uv finds or fetches the one that is.
"""

# This file must run on whichever Python starts it, back to 3.8.
from __future__ import annotations

import ast
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
PYTHON = (PROJECT / ".python-version").read_text().strip()
SETTINGS, LOCK = PROJECT / "pyproject.toml", PROJECT / "requirements.lock"
TOOLS, VENV = PROJECT / ".uv", PROJECT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
INSTALLED = VENV / "installed-groups.txt"
CERTIFICATE = VENV / "certificate.txt"  # The path of the one that the install used, if any.


def find_uv() -> str:
    """Return the path of the project's own uv, installing it if need be, or else the system's."""
    own = os.pathsep.join([str(TOOLS / "bin"), str(TOOLS / "Scripts")])
    if not shutil.which("uv", path=own):
        pip = [sys.executable, "-m", "pip", "install", "-qU", "--target", str(TOOLS), "uv>=0.14"]
        subprocess.call(pip, env=dict(os.environ, PIP_USER="0", PIP_REQUIRE_VIRTUALENV="0"))
    found = shutil.which("uv", path=own) or shutil.which("uv")
    return found or sys.exit("pip could not install uv. Check your connection and try again.")


def uv_environment() -> dict[str, str]:
    """Return the environment with pip's mirror and certificate, since uv does not look for them."""
    command = [sys.executable, "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    pip = dict(line.split("=", 1) for line in listed.splitlines() if "=" in line)
    found = {}
    for section in ["global", "install", ":env:"]:
        for option, variable in [("index-url", "UV_INDEX_URL"), ("cert", "SSL_CERT_FILE")]:
            if value := pip.get(f"{section}.{option}"):
                found[variable] = ast.literal_eval(value)
    return {**found, **os.environ}


def locked(groups: list[str]) -> list[str]:
    """Return uv's options for the course's libraries and these groups, as the lock pins them."""
    wanted = ["-r", SETTINGS.name, *(f"--group={group}" for group in groups)]
    return [*wanted, "--constraint", LOCK.name, "--require-hashes"]


def is_current(python: str | Path) -> bool:
    """Tell whether this program exists, and is the course's version of Python."""
    try:
        return f"Python {PYTHON}." in subprocess.check_output([python, "-V"], text=True)
    except (OSError, subprocess.CalledProcessError):
        return False


def create_environment(uv: str, environment: dict[str, str]) -> None:
    """Make .venv/ afresh. An older one stays until its replacement's Python is at hand."""
    python = sys.executable if is_current(sys.executable) else PYTHON
    with tempfile.TemporaryDirectory() as trial:
        command = [uv, "venv", "-q", "--no-project", "--relocatable", "--python", python]
        if subprocess.call([*command, trial], env=environment):
            sys.exit(
                f"The course needs Python {PYTHON}, which could not be found or fetched. Install "
                "it from https://www.python.org/downloads/ and run this command again."
            )
    if VENV.exists():
        print(f"Rebuilding .venv for Python {PYTHON}. Add any library of your own again.")
        shutil.rmtree(VENV)
    subprocess.check_call([*command, VENV], env=environment)


def install(groups: list[str]) -> None:
    """Bring .venv/ up to the lock, keeping whatever else the learner has installed there."""
    state = hashlib.sha256(bytes(PROJECT) + SETTINGS.read_bytes() + LOCK.read_bytes()).hexdigest()
    wanted = {f"{group}:{state}" for group in groups}
    current = is_current(PROGRAMS / "python")
    done = set(INSTALLED.read_text().split()) if current and INSTALLED.exists() else set()
    if wanted <= done:
        return
    program, environment = find_uv(), uv_environment()

    def uv_install(*arguments: str) -> None:
        command = [program, "pip", "install", "--python", VENV.name, *arguments]
        if subprocess.call(command, cwd=PROJECT, env=environment):
            sys.exit("The libraries could not be installed. See docs/troubleshooting.md.")

    if not current:
        create_environment(program, environment)
    # Without compiled bytecode, every lesson's kernel takes twice as long to start.
    uv_install("--compile-bytecode", *locked(groups))
    uv_install("-q", "--no-deps", "--build-constraint", LOCK.name, "--editable", ".")
    # `%pip install` belongs in here, even if the learner's own pip settings say `user = yes`.
    (VENV / ("pip.ini" if os.name == "nt" else "pip.conf")).write_text("[install]\nuser = no\n")
    CERTIFICATE.write_bytes(os.fsencode(environment.get("SSL_CERT_FILE", "")))
    INSTALLED.write_text("\n".join(wanted | {entry for entry in done if entry.endswith(state)}))


def main(command: list[str]) -> int:
    if os.pathsep in str(PROJECT):  # Finder shows a colon as a slash, as in "2026/27".
        sys.exit(f'Python cannot use a folder with "{os.pathsep}" in its path. Rename {PROJECT}')
    groups = ["learner"]
    while command[:1] == ["--group"] and len(command) > 1:
        groups, command = [*groups, command[1]], command[2:]
    if not command or command[0].startswith("-"):
        sys.exit(__doc__)
    if command[0] not in ("workbook", "jupyter", "pip") or command[1:2] == ["refresh"]:
        groups.append("dev")
    install(groups)
    path = os.pathsep.join([str(PROGRAMS), *os.get_exec_path()])
    program = shutil.which(command[0], path=path) or sys.exit(f"There is no {command[0]} command.")
    environment = dict(os.environ, PATH=path, VIRTUAL_ENV=str(VENV), PIP_USER="0")
    if os.path.exists(certificate := os.fsdecode(CERTIFICATE.read_bytes())):
        environment.setdefault("SSL_CERT_FILE", certificate)  # For the download of the data.
    # iCloud Drive marks the files in .venv/ as hidden, and Python then skips the link to `helpers`.
    environment["PYTHONPATH"] = os.pathsep.join([str(PROJECT), str(PROJECT / "tools")])
    # Ctrl+C belongs to the command: JupyterLab uses it to ask before it shuts down.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([program, *command[1:]], env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
