"""Run the named parts of the benchmark, or all of them. These are not tests."""

import argparse
import importlib
import logging
import warnings
from pathlib import Path


def main() -> None:
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    parts = [path.stem for path in modules if path.stem not in ("report", "catboost_peer")]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    chosen = parser.parse_args().parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part called {unknown.pop()!r}")
    logging.getLogger("helpers").setLevel("ERROR")
    warnings.simplefilter("ignore")
    for name in chosen:
        importlib.import_module(f"benchmarks.{name}").run()


if __name__ == "__main__":
    main()
