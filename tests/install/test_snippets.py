"""The complete C programs in the README and the manual build, and print what they say they do."""

import re
from pathlib import Path

import pytest
from installation import STRICT

ROOT = Path(__file__).resolve().parents[2]
# A `text` block straight after a program is its output.
SNIPPET = re.compile(r"^```c\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


def programs():
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]):
        text = page.read_text()
        for match in SNIPPET.finditer(text):
            if "int main" in match[1]:
                line = text.count("\n", 0, match.start()) + 1
                yield pytest.param(*match.groups(), id=f"{page.name}:{line}")


@pytest.mark.parametrize(("source", "expected"), list(programs()))
def test_snippet(installed, source, expected):
    (installed.folder / "snippet.c").write_text(source)
    installed.shell(f"cc -std=c11 {STRICT} snippet.c $(pkg-config --cflags --libs plait)")
    output = installed.shell("./a.out")
    if expected is not None:
        assert output == expected
