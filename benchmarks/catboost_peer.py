"""CatBoost with its defaults, in a process of its own, since it has no build for Python 3.15."""

import pickle
import subprocess
import sys
import time
from importlib.metadata import version

PYTHON, CATBOOST = "3.14", "catboost==1.2.10"


def fit_predict(train, y, test, cat_features):
    """Return CatBoost's predictions for `test`, and the seconds that its fit alone took."""
    import run  # Only this side of the pipe has the project on its path.

    # The frames travel as a pickle, so both sides need the same pandas.
    libraries = [CATBOOST, *(f"{name}=={version(name)}" for name in ["numpy", "pandas", "pyarrow"])]
    command = [run.find_uv(), "run", "-q", "--no-project", "--isolated", "--python", PYTHON]
    command += [*(f"--with={library}" for library in libraries), "python", "-I", __file__]
    job = pickle.dumps((train, y, test, cat_features))
    return pickle.loads(subprocess.check_output(command, input=job, env=run.uv_environment()))


def serve():
    from catboost import CatBoostRegressor

    train, y, test, cat_features = pickle.load(sys.stdin.buffer)
    model = CatBoostRegressor(cat_features=cat_features, verbose=0, allow_writing_files=False)
    start = time.perf_counter()
    model.fit(train, y)
    seconds = time.perf_counter() - start
    pickle.dump((model.predict(test), seconds), sys.stdout.buffer)


if __name__ == "__main__":
    serve()
