"""Every documented way to build against an installed plait."""

import re
import shutil
from pathlib import Path

import pytest
from installation import STRICT

SHARED = "$(pkg-config --cflags --libs plait)"
STATIC = "$(pkg-config --cflags --libs --static plait)"
COMPILERS = ["gcc -std=c11", "clang -std=c11", "g++ -std=c++11 -xc++", "clang++ -std=c++11 -xc++"]


@pytest.fixture
def user(installed):
    shutil.copytree(Path(__file__).parent / "consumer", installed.folder, dirs_exist_ok=True)
    return installed


def check(user, program, *, is_shared):
    assert user.shell(f"./{program}").split() == ["3", "8", "9"]
    assert ("libplait.so" in user.shell(f"readelf --dynamic {program}")) == is_shared


@pytest.mark.parametrize("compiler", COMPILERS)
def test_pkg_config_links_the_shared_library(user, compiler):
    user.shell(f"{compiler} {STRICT} consumer.c {SHARED} -o program")
    check(user, "program", is_shared=True)


@pytest.mark.parametrize("flags", ["-l:libplait.a -Wl,--as-needed", "-static"])
def test_pkg_config_links_the_static_library(user, flags):
    user.shell(f"cc consumer.c {flags} {STATIC} -o program")
    check(user, "program", is_shared=False)


@pytest.mark.parametrize("language", ["C", "CXX"])
def test_find_package_gives_both_libraries(user, language):
    version = user.shell("pkg-config --modversion plait").strip()
    user.shell(f"cmake -B build -DLANGUAGE={language} -DVERSION={version} && cmake --build build")
    check(user, "build/with_shared", is_shared=True)
    check(user, "build/with_static", is_shared=False)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_each_header_compiles_alone(installed, compiler):
    headers = list((installed.prefix / "include" / "plait").iterdir())
    assert headers
    for header in headers:
        (installed.folder / "alone.c").write_text(f"#include <plait/{header.name}>\n")
        installed.shell(f"{compiler} {STRICT} $(pkg-config --cflags plait) -c alone.c")


def test_the_shared_library_exports_only_what_the_headers_declare(installed):
    headers = installed.shell("cat $(pkg-config --variable=includedir plait)/plait/*.h")
    symbols = installed.shell("nm -D --defined-only $(pkg-config --variable=libdir plait)/*.so")
    exported = {line.split()[-1] for line in symbols.splitlines()}
    assert exported == set(re.findall(r"^PLAIT_API [^(]*\b(plait_\w+)\(", headers, re.MULTILINE))


def test_the_command_runs(installed):
    command = installed.prefix / "bin" / "plait"
    assert installed.shell(f"{command} run 'x |> reduce(sum)' x=3,2,1") == "6\n"
    assert installed.shell("pkg-config --modversion plait") in installed.shell(
        f"{command} --version"
    )
