"""Remarks, whole files and near names: what the other modules stand on."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest

from helpers.method.files import drafted, write_whole
from helpers.method.inputs import did_you_mean
from helpers.method.notes import Remark, collect_remarks, note, remarks_are_shown

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")


def test_collected_remarks_are_not_shown(caplog):
    with collect_remarks() as outer:
        with collect_remarks() as inner:
            note(Remark("gap", "100% missing"))
        note("outer")
        assert not remarks_are_shown()
    note("100% shown")
    assert [r.kind for r in inner + outer] == ["gap", "note"]
    assert caplog.messages == ["100% shown"]


def test_collecting_leaves_other_threads_alone(caplog):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        with collect_remarks() as remarks:
            pool.submit(note, "theirs").result()
            pool.submit(copy_context().run, note, "ours").result()
    assert ([r.text for r in remarks], caplog.messages) == (["ours"], ["theirs"])


@posix
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
@pytest.mark.parametrize("private", [False, True])
def test_a_file_keeps_its_mode(tmp_path, mode, private):
    path = tmp_path / "key.json"
    path.touch()
    path.chmod(mode)
    write_whole(path, b"new", private=private)
    assert (path.stat().st_mode & 0o777, path.read_bytes()) == (mode, b"new")


@posix
def test_a_private_file_is_never_readable_by_others(tmp_path):
    with drafted(tmp_path / "key.json", private=True) as draft:
        assert draft.stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "key.json").stat().st_mode & 0o777 == 0o600
    write_whole(tmp_path / "ours", b"")
    (tmp_path / "usual").touch()
    assert (tmp_path / "ours").stat().st_mode == (tmp_path / "usual").stat().st_mode


@posix
def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_whole(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").read_bytes() == b"new"


@pytest.mark.parametrize(
    ("name", "known", "meant"),
    [
        ("Yield", ["Field", "Yield (t/ha)"], "Yield (t/ha)"),
        ("Preis", ["Kreis", "Preis in €"], "Preis in €"),
        ("price", ["price_per_m2", "Price", "rice"], "Price"),
        ("sale price", ["sale_price", "sale price net"], "sale_price"),
        ("prise", ["price", "size"], "price"),
        ("age", ["mileage_km", "colour"], None),
    ],
)
def test_the_nearest_name(name, known, meant):
    assert did_you_mean(name, known) == (f"Did you mean {meant!r}?" if meant else "")
