"""Commands, options and exit statuses."""

import os
import re

import pytest


def test_version(plait):
    assert re.fullmatch(rb"plait \d+\.\d+\.\d+\n", plait.output("--version"))


@pytest.mark.parametrize("option", ["--help", "-h"])
@pytest.mark.parametrize(
    ("command", "mention"),
    [
        ([], "devices"),
        (["run"], "random:"),
        (["devices"], "--device"),
        (["cache"], "PLAIT_CACHE_DIR"),
    ],
)
def test_help(plait, command, mention, option):
    text = plait.output(*command, option).decode()
    assert text.startswith(" ".join(["Usage: plait", *command]))
    assert mention in text


def test_no_arguments_shows_help_as_an_error(plait):
    done = plait()
    assert (done.returncode, done.stdout, done.stderr) == (2, b"", plait.output("--help"))


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["walk"], "'walk' is not a command"),
        (["devices", "all"], "'all'"),
        (["cache", "purge"], "'purge'"),
        (["cache", "clear", "all"], "'all'"),
        (["run"], "no program"),
        (["run", "x", "--fast"], "unknown option '--fast'"),
        (["run", "x", "-q"], "unknown option '-q'"),
        (["run", "x", "--device"], "'--device' needs a value"),
        (["run", "x", "x=1", "-o"], "'-o' needs a value"),
        (["run", "x", "x=1", "-o", "out="], "needs a file name"),
        (["run", "x", "x.npy"], "'x.npy'"),
        (["run", "x", "1x=3"], "name=value"),
        (["run", "x", "x="], "'x' has no value"),
        (["run", "x", *[f"x{i}=1" for i in range(65)]], "more than 64 inputs"),
        (["run", "x", *[f"-o{i}.npy" for i in range(65)]], "more than 64 outputs"),
    ],
)
def test_misuse(plait, args, cause):
    assert cause in plait.error(*args, status=2)


@pytest.mark.parametrize(
    "args",
    [
        ["-x", "x=1,2"],
        ["-offset", "offset=1,2"],
        ["-h * 1", "h=1,2"],
        ["--device", "serial", "-x", "x=1,2"],
        ["-x", "--device=serial", "x=1,2"],
        ["--", "-o", "o=1,2"],
        ["--", "-h", "h=1,2"],
    ],
)
def test_program_may_begin_with_a_minus(plait, args):
    assert plait.text(*args) == "[-1, -2]\n"


def test_program_error_shows_the_place_and_the_nearest_name(plait):
    message = plait.error("run", "price |> fliter(it > 5)", "price=1,2")
    assert "^" in message
    assert "filter" in message


@pytest.mark.parametrize(
    ("args", "causes"),
    [
        (["a + b", "a=1,2,3", "b=1,2"], ["'a'", "'b'", "3", "2"]),
        (["1 / x", "x=1,0"], ["zero", "row 1"]),
        (["x |> histogram(3)", "x=1,7"], ["7", "row 1"]),
        (["x |> expand(it)", "x=1,2,-4"], ["-4", "row 2"]),
        (["x |> reduce(left * 0.5, 0)", "x=1,2"], ["i64", "f64", "^"]),
        (["x", "x=1", "spare=2"], ["spare"]),
        (["x", "x=1", "x=2"], ["'x'"]),
        (["x", "x=1", "--device", "abacus"], ["abacus"]),
        (["x", "x=1", "--device", "cuda:99"], ["cuda"]),
    ],
)
def test_library_errors_reach_the_user(plait, args, causes):
    message = plait.error("run", *args).lower()
    assert [cause for cause in causes if cause not in message] == []


def test_device_option_overrides_the_environment(plait):
    env = os.environ | {"PLAIT_DEVICE": "abacus"}
    assert "abacus" in plait.error("run", "1 + 1", env=env)
    assert plait.text("1 + 1", "--device", "serial", env=env) == "2\n"


def test_cpu_devices_are_always_available(plait):
    assert {"serial", "cpu"} <= set(plait.devices())


@pytest.mark.parametrize("args", [["--help"], ["devices"], ["run", "1"], ["run", "range(100000)"]])
def test_failed_write_to_stdout_is_an_error(plait, args):
    with open("/dev/full", "wb") as full:
        message = plait.error(*args, stdout=full)
    assert message == "plait: cannot write to standard output: No space left on device\n"
