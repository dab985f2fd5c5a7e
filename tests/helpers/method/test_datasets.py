"""Loading: a local file, a checked download from a loopback server, then practice data."""

import errno
import hashlib
import os
import shutil
import ssl
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

from coursekit.commands.main import main
from helpers import load_cars, load_housing, normalise
from helpers.method import datasets, practice

GOOD = b"Make,Engine HP\nLand Rover,240\n"


class Handler(BaseHTTPRequestHandler):
    """The path lists how to answer each request in turn. The last answer is repeated."""

    requests = 0

    def do_GET(self):
        answers = self.path.strip("/").split("/")
        answer = answers[min(Handler.requests, len(answers) - 1)]
        Handler.requests += 1
        if answer == "slow":
            time.sleep(0.5)
            return
        body = b"<html>Log in</html>" if answer == "login" else GOOD
        self.send_response({"absent": 404, "busy": 503}.get(answer, 200))
        if answer != "half":
            self.send_header("Content-Length", str(len(body) + 99 * (answer == "cut")))
        self.end_headers()
        self.wfile.write(body[:9] if answer == "half" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def serve(address, tmp_path, monkeypatch):
    def point_at(route):
        Handler.requests = 0
        for name in datasets.SOURCES:
            source = f"{address}/{route}", hashlib.sha256(GOOD).hexdigest()
            monkeypatch.setitem(datasets.SOURCES, name, source)

    point_at("good")
    monkeypatch.setenv("WORKBOOK_DATA", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("WORKBOOK_OFFLINE")
    monkeypatch.setattr(datasets, "PAUSES_SECONDS", (0, 0))
    monkeypatch.setattr(datasets, "_SIMULATED", set())
    return point_at


def test_a_download_is_kept_and_reused(serve, tmp_path, caplog):
    assert load_cars().to_dict("list") == {"make": ["land_rover"], "engine_hp": [240]}
    serve("absent")
    assert list(load_cars(raw=True)) == ["Make", "Engine HP"]
    assert (tmp_path / "cars.csv").read_bytes() == GOOD and "PRACTICE" not in caplog.text


@pytest.mark.parametrize(
    ("route", "attempts", "cause"),
    [
        ("absent", 1, "answered 404"),
        ("busy", 3, "answered 503"),
        ("cut", 3, "Check your connection"),
        ("slow", 3, "Check your connection"),
    ],
)
def test_a_failed_download_gives_marked_practice_data(
    route, attempts, cause, serve, tmp_path, caplog, monkeypatch
):
    serve(route)
    monkeypatch.setattr(datasets, "TIMEOUT_SECONDS", 0.3 if route == "slow" else 5)
    pd.testing.assert_frame_equal(load_housing(), practice.housing())
    assert "SIMULATED" in caplog.text and " fetch`" in caplog.text and cause in caplog.text
    assert list(tmp_path.iterdir()) == [] and Handler.requests == attempts


@pytest.mark.parametrize("route", ["busy/good", "cut/busy/good", "slow/good", "half/good"])
def test_a_passing_fault_still_gives_the_real_file(route, serve, monkeypatch):
    monkeypatch.setattr(datasets, "TIMEOUT_SECONDS", 0.3 if "slow" in route else 5)
    serve(route)
    assert load_cars()["make"].tolist() == ["land_rover"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "PIP_CERT"])
def test_a_network_s_own_certificate_is_honoured(variable, serve, tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    make += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    for name in "SSL_CERT_FILE", "PIP_CERT":
        monkeypatch.delenv(name, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        source = f"https://127.0.0.1:{server.server_port}/good", hashlib.sha256(GOOD).hexdigest()
        monkeypatch.setitem(datasets.SOURCES, "cars.csv", source)
        with pytest.raises(datasets.DataUnavailable, match="SSL_CERT_FILE"):
            datasets.fetch("cars.csv")
        monkeypatch.setenv(variable, str(tmp_path / "cert.pem"))
        assert datasets.fetch("cars.csv").read_bytes() == GOOD
        server.shutdown()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such file modes")
@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o077, 0o600)])
def test_a_download_is_as_readable_as_any_new_file(umask, mode, serve):
    before = os.umask(umask)
    try:
        assert datasets.fetch("cars.csv").stat().st_mode & 0o777 == mode
    finally:
        os.umask(before)


def test_a_full_disk_is_named_and_leaves_nothing(serve, tmp_path, monkeypatch):
    def fill_up(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(OSError, match="could not be saved .*No space left on device"):
        load_cars()
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_cannot_be_made_is_not_blamed_on_the_connection(
    serve, tmp_path, monkeypatch, capsys
):
    (tmp_path / "taken").touch()
    monkeypatch.setenv("WORKBOOK_DATA", str(tmp_path / "taken" / "data"))
    assert main(["fetch"]) == 1
    message = capsys.readouterr().err
    assert "could not be saved" in message and "connection" not in message


def test_offline_makes_no_download(serve, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("WORKBOOK_OFFLINE", "1")
    assert len(load_cars()) > 1000 and "WORKBOOK_OFFLINE" in caplog.text
    assert list(tmp_path.iterdir()) == []


def test_practice_data_is_known_until_the_real_file_replaces_it(serve):
    assert not datasets.practice_data_loaded()
    serve("absent")
    load_cars()
    serve("good")
    load_housing()
    assert datasets.practice_data_loaded()
    load_cars()
    assert not datasets.practice_data_loaded()


def test_a_login_page_is_never_saved_as_data(serve, tmp_path):
    serve("login")
    with pytest.raises(ValueError, match="cars.csv had the wrong checksum"):
        load_cars()
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_file_is_named_and_left_alone(serve, tmp_path):
    (tmp_path / "cars.csv").write_text("<html>")
    with pytest.raises(ValueError, match="cars.csv is not the course's file"):
        load_cars()
    assert (tmp_path / "cars.csv").read_text() == "<html>"


def test_fetch_gets_both_files_or_fails(serve, tmp_path, capsys):
    serve("absent")
    assert main(["fetch"]) == 1 and "could not be downloaded" in capsys.readouterr().err
    serve("good")
    assert main(["fetch"]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cars.csv", "housing.csv"]


@pytest.mark.real_data("cars.csv", "housing.csv")
def test_practice_data_has_the_real_columns_types_and_gaps():
    for fake, real in [
        (practice.cars(), load_cars(raw=True)),
        (practice.housing(), load_housing()),
    ]:
        # By kind, because RandomState's integers have 32 bits on Windows.
        assert [dtype.kind for dtype in fake.dtypes] == [dtype.kind for dtype in real.dtypes]
        assert fake.isna().any().equals(real.isna().any())


@pytest.mark.parametrize("dtype", ["string", object])
def test_text_is_normalised_whatever_its_dtype(dtype):
    raw = pd.DataFrame({"Car Make": pd.Series(["BMW", "Land Rover", None], dtype=dtype), "N": 1})
    assert normalise(raw)["car_make"].tolist()[:2] == ["bmw", "land_rover"]
    assert raw["Car Make"][0] == "BMW"
