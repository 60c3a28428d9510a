"""Lists what a test run skipped, and why, from the JUnit files of CTest and pytest."""

import platform
import re
import sys
from collections import defaultdict
from xml.etree import ElementTree

# A cmocka case prints its reason just before it skips.
CMOCKA_SKIP = re.compile(r"^(?!\[)(.+)\n\[  SKIPPED \]", re.MULTILINE)
INSTRUCTION_SET = re.compile(r"^Device serial: .*, (\w+)$", re.MULTILINE)
INSTRUCTION_SETS = {"x86_64": {"avx2", "avx512"}}
NAMES_SHOWN = 3


def output_of(case):
    return case.findtext("system-out", "").strip()


def reasons_of(case):
    reasons = CMOCKA_SKIP.findall(output_of(case))
    skipped = case.find("skipped")
    if reasons or skipped is None:
        return reasons
    # CTest's own message is only the exit status; the test's last line has the reason.
    return output_of(case).splitlines()[-1:] or [skipped.get("message")]


def main(paths):
    names_by_reason = defaultdict(set)
    not_run = set(INSTRUCTION_SETS.get(platform.machine(), ()))
    for path in paths:
        for case in ElementTree.parse(path).iter("testcase"):
            not_run -= set(INSTRUCTION_SET.findall(output_of(case)))
            for reason in reasons_of(case):
                names_by_reason[reason].add(case.get("name"))
    for name in not_run:
        names_by_reason[f"the processor lacks {name}, or PLAIT_ISA caps it"].add(f"{name} loops")

    print("\nSkipped:" if names_by_reason else "\nNothing was skipped.")
    for reason, names in sorted(names_by_reason.items()):
        more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
        print(f"- {reason}\n    in {', '.join(sorted(names)[:NAMES_SHOWN])}{more}")


if __name__ == "__main__":
    main(sys.argv[1:])
