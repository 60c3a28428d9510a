"""An output file appears whole or not at all."""

import os
import resource
import signal
import stat
import subprocess

import numpy as np
import pytest
from command import TIMEOUT, assert_same, npy_bytes


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_outputs_may_be_inputs(plait):
    a, b = np.arange(100_000), np.arange(7.0)
    plait.text("p = a; q = b", *plait.save(a=a, b=b), "-o", "p=b.npy", "-o", "q=a.npy")
    assert_same(plait.load("a.npy"), b)
    assert_same(plait.load("b.npy"), a)
    assert plait.files() == ["a.npy", "b.npy"]


def test_new_file_obeys_the_umask(plait):
    plait.text("1", "-o", "new.npy", umask=0o027)
    assert mode_of(plait.folder / "new.npy") == 0o640


def test_replaced_file_keeps_its_mode(plait):
    inputs = plait.save(x=[1, 2])
    (plait.folder / "x.npy").chmod(0o654)
    plait.text("x + 1", *inputs, "-o", "x.npy")
    assert_same(plait.load("x.npy"), [2, 3])
    assert mode_of(plait.folder / "x.npy") == 0o654


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write to any file")
def test_read_only_file_is_not_replaced(plait):
    inputs = plait.save(x=[1, 2])
    (plait.folder / "x.npy").chmod(0o444)
    assert "Permission denied" in plait.error("run", "x + 1", *inputs, "-o", "x.npy")
    assert_same(plait.load("x.npy"), [1, 2])


@pytest.mark.parametrize("target_exists", [True, False])
def test_symbolic_links_are_followed(plait, target_exists):
    store = plait.folder / "store"
    store.mkdir()
    (plait.folder / "link.npy").symlink_to(store / "latest.npy")
    (store / "latest.npy").symlink_to("data.npy")
    if target_exists:
        (store / "data.npy").write_text("old")
    plait.text("x", "x=1,2", "-o", "link.npy")
    assert_same(plait.load("store/data.npy"), [1, 2])
    assert (plait.folder / "link.npy").is_symlink() and (store / "latest.npy").is_symlink()


@pytest.mark.parametrize("path", ["./a=b.npy", "n" * 255], ids=["equals sign", "longest"])
def test_unusual_names(plait, path):
    plait.text("x", "x=1,2", "-o", path)
    assert_same(plait.load(path), [1, 2])


def test_fifo_is_written_directly(plait):
    fifo = plait.folder / "fifo"
    os.mkfifo(fifo)
    reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    plait.text("x", "x=1,2", "-o", "fifo")
    assert os.read(reader, 4096) == npy_bytes([1, 2])
    assert fifo.is_fifo()
    os.close(reader)


def test_redirected_stdout_is_appended_to(plait):
    log = plait.folder / "log"
    log.write_bytes(b"before")
    with log.open("ab") as stream:
        plait.output("run", "x", "x=1,2", "-o", "/dev/stdout", stdout=stream)
    assert log.read_bytes() == b"before" + npy_bytes([1, 2])


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing/q.npy", "No such file"),
        (".", "Is a directory"),
        ("new/", "Is a directory"),
        ("x.npy/q.npy", "Not a directory"),
        ("loop", "Too many levels"),
        ("/dev/full", "No space left"),
    ],
)
def test_one_bad_output_stops_them_all(plait, path, cause):
    inputs = plait.save(x=[1, 2])
    (plait.folder / "loop").symlink_to("loop")
    message = plait.error("run", "p = -x; q = x", *inputs, "-o", "p=x.npy", "-o", f"q={path}")
    assert f"{path}: cannot write: {cause}" in message
    assert_same(plait.load("x.npy"), [1, 2])
    assert plait.files() == ["loop", "x.npy"]


def test_fault_leaves_the_old_file(plait):
    plait.error("run", "1 / x", *plait.save(x=[1, 0]), "-o", "x.npy")
    assert_same(plait.load("x.npy"), [1, 0])
    assert plait.files() == ["x.npy"]


def test_write_that_fails_halfway_leaves_the_old_files(plait):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    args = ["p = -x; q = range(1000)", *plait.save(x=[1, 2]), "-o", "p=x.npy", "-o", "q=q.npy"]
    message = plait.error("run", *args, preexec_fn=limit_file_size)
    assert "q.npy: cannot write: File too large" in message
    assert_same(plait.load("x.npy"), [1, 2])
    assert plait.files() == ["x.npy"]


def test_failed_print_leaves_no_file(plait):
    with open("/dev/full", "wb") as full:
        plait.error("run", "p = 1; q = 2", "-o", "p=p.npy", stdout=full)
    assert plait.files() == []


def start_and_stall(plait, number, disposition):
    """Returns a process that has written its temporary file, and waits on a full pipe."""
    process = plait.start(
        *["run", "p = -x; q = range(200000)", *plait.save(x=[1, 2]), "-o", "p=x.npy"],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, disposition),
    )
    process.stdout.read(1)
    assert len(plait.files()) == 2
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGPIPE])
def test_signal_leaves_nothing_behind(plait, number):
    with start_and_stall(plait, number, signal.SIG_DFL) as process:
        process.send_signal(number)
        assert process.wait(TIMEOUT) == -number
    assert_same(plait.load("x.npy"), [1, 2])
    assert plait.files() == ["x.npy"]


def test_ignored_signal_stays_ignored(plait):
    with start_and_stall(plait, signal.SIGHUP, signal.SIG_IGN) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate(timeout=TIMEOUT)
    assert process.returncode == 0
    assert_same(plait.load("x.npy"), [-1, -2])
