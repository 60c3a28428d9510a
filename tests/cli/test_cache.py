"""`plait cache`, and right results on a GPU whatever state its kernel cache is in."""

import subprocess

import pytest
from command import TIMEOUT

SCAN = ["x |> scan(sum)", "x=3,2,0,1"]
SUMS = "[3, 5, 5, 6]\n"
ENTRY = "0123456789abcdef" * 2 + ".plait"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The cache's folder, which does not exist yet."""
    folder = tmp_path / "cache"
    monkeypatch.setenv("PLAIT_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(params=["cuda", "opencl"])
def devices(request, plait):
    names = [name for name in plait.devices() if name.startswith(request.param)]
    if not names:
        pytest.skip(f"no {request.param} device is available")
    return names


def shown(plait):
    return dict(line.split(maxsplit=1) for line in plait.output("cache").decode().splitlines())


def scan_on(plait, devices):
    for device in devices:
        assert plait.text(*SCAN, "--device", device) == SUMS


def inodes(folder):
    """Storing an entry again gives it a new one."""
    return {entry.name: entry.stat().st_ino for entry in folder.iterdir()}


def test_showing_or_clearing_creates_nothing(plait, cache):
    assert plait.output("cache", "clear") == b""
    assert shown(plait) == {
        "folder": str(cache),
        "entries": "0",
        "size": "0.0 MB",
        "bound": "256 MB",
    }
    assert not cache.exists()


def test_clear_deletes_only_entries(plait, cache):
    cache.mkdir(mode=0o700)
    (cache / ENTRY).write_bytes(bytes(3 << 19))
    (cache / "notes.txt").write_text("mine")
    assert shown(plait).items() >= {"entries": "1", "size": "1.5 MB"}.items()
    plait.output("cache", "clear")
    assert list(inodes(cache)) == ["notes.txt"]


def test_bad_settings_are_explained(plait, cache, monkeypatch):
    cache.mkdir()
    cache.chmod(0o777)
    assert "another user" in plait.error("cache")
    monkeypatch.setenv("PLAIT_CACHE_MB", "lots")
    assert "PLAIT_CACHE_MB" in plait.error("cache")


def test_bound_of_zero_stores_nothing(plait, cache, devices, monkeypatch):
    monkeypatch.setenv("PLAIT_CACHE_MB", "0")
    scan_on(plait, devices)
    assert shown(plait)["bound"] == "0 MB (off)"
    assert not cache.exists()


def test_eight_processes_fill_it_and_a_ninth_only_reads(plait, cache, devices):
    for device in devices:
        args = ["run", *SCAN, "--device", device]
        processes = [plait.start(*args, stdout=subprocess.PIPE, text=True) for _ in range(8)]
        results = [(p.communicate(timeout=TIMEOUT)[0], p.returncode) for p in processes]
        assert results == [(SUMS, 0)] * 8
    filled = inodes(cache)
    assert int(shown(plait)["entries"]) == len(filled) > 0
    scan_on(plait, devices)
    assert inodes(cache) == filled


def test_damaged_entries_are_replaced(plait, cache, devices):
    damages = [
        lambda data: data[: len(data) // 2],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: b"",
    ]
    scan_on(plait, devices)
    for damage in damages:
        damaged = {entry: damage(entry.read_bytes()) for entry in cache.iterdir()}
        assert damaged
        for entry, data in damaged.items():
            entry.write_bytes(data)
        scan_on(plait, devices)
        assert all(entry.read_bytes() != data for entry, data in damaged.items())


def test_file_in_place_of_the_folder(plait, cache, devices):
    cache.write_text("mine")
    scan_on(plait, devices)
    assert cache.read_text() == "mine"
    assert "Not a directory" in plait.error("cache")


@pytest.mark.parametrize("mount_option", ["ro", "size=4k"], ids=["read-only", "full"])
def test_disk_that_takes_no_entry(plait, cache, devices, mount_option):
    """A tiny file system that only the command sees. Unlike permissions, it stops root too."""

    def on_that_disk(*command):
        mount = f"mount -t tmpfs -o mode=700,{mount_option} tmpfs cache"
        script = f'{mount} && "$@" && ls -A cache'
        return subprocess.run(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", *command],
            cwd=plait.folder,
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
            check=False,
        )

    cache.mkdir()
    if on_that_disk("true").returncode != 0:
        pytest.skip("this user may not mount a private file system")
    for device in devices:
        done = on_that_disk(plait.binary, "run", *SCAN, "--device", device)
        assert (done.returncode, done.stdout, done.stderr) == (0, SUMS, "")
