"""The linter reads several sources as one file, and must find what it would in each alone."""

import re
import shutil
from pathlib import Path

import pytest

from helpers import write
from scripts.tidy import Unit, check

pytestmark = pytest.mark.skipif(not shutil.which("clang-tidy-22"), reason="needs clang-tidy 22")

CLEAN = {
    "src/shared.hpp": "#pragma once\nnamespace far {\nint value();\n}\n",
    "src/first.cpp": '#include "shared.hpp"\nint first() { return far::value(); }',
    "tests/second.cpp": '#include "shared.hpp"\n\nint second() { return 2; }\n',
}


def check_with(additions):
    write({name: text + additions.get(name, "") for name, text in CLEAN.items()})
    return check(Unit([Path(name).resolve() for name in CLEAN if name.endswith(".cpp")], []))


def test_two_sources_may_include_the_same_header():
    assert check_with({})[0]


@pytest.mark.parametrize(
    ("name", "fault", "line", "found_by"),
    [
        ("src/first.cpp", "\nint* none = 0;", 3, "modernize-use-nullptr"),
        ("src/shared.hpp", "int defined_here = 1;\n", 5, "misc-definitions-in-headers"),
        ("tests/second.cpp", '#include "shared.hpp"\n', 4, "readability-duplicate-include"),
        # These two checks look only at the file that clang-tidy was given.
        ("tests/second.cpp", "using far::value;\n", 4, "misc-unused-using-decls"),
        ("tests/second.cpp", "namespace near = far;\n", 4, "misc-unused-alias-decls"),
    ],
)
def test_a_fault_is_found_at_its_own_place(name, fault, line, found_by):
    clean, findings = check_with({name: fault})
    assert not clean
    assert re.search(rf"{name}:{line}:\d+: error: .*\[{found_by}", findings), findings
