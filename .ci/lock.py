"""Write or check requirements.lock, which pins and hashes every library and names no host.

python .ci/lock.py            # after a change to pyproject.toml; other pins stay as they are
python .ci/lock.py --upgrade  # move every pin to its newest release
python .ci/lock.py --check    # a dry run for each system, with wheels only
"""

import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import run

GROUPS = ["learner", "dev", "docs"]
SYSTEMS = [
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
]


def main(options: list[str]) -> None:
    program, environment = run.find_uv(), run.uv_environment()
    python = f"--python-version={run.PYTHON}"

    def uv(*arguments: str, errors: int | None = None) -> int:
        command = [program, "-q", "pip", *arguments]
        return subprocess.call(command, cwd=run.PROJECT, env=environment, stderr=errors)

    if options != ["--check"]:
        sources = ["pyproject.toml", *(f"--group={group}" for group in GROUPS)]
        form = ["--universal", "--generate-hashes", "--no-header", "--no-annotate"]
        sys.exit(uv("compile", *sources, *form, python, "-o", run.LOCK.name, *options))
    with tempfile.TemporaryDirectory() as empty:
        for system in SYSTEMS:
            dry_run = ["install", "--dry-run", "--target", empty, "--python", sys.executable]
            dry_run += [f"--python-platform={system}", python]
            dry_run += ["--only-binary=:all:", *run.locked(GROUPS)]
            # Most runs need only what an earlier one has cached, which is ten times as quick.
            if uv(*dry_run, "--offline", errors=subprocess.DEVNULL) and uv(*dry_run):
                sys.exit(f"The lock does not install from wheels on {system}.")
    print(f"The lock has wheels for Python {run.PYTHON} on {', '.join(SYSTEMS)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
