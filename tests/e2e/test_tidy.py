"""The linter reads several sources as one file, and must find what it would in each alone."""

import re
import shutil
from pathlib import Path

import pytest

from helpers import write
from scripts.tidy import Unit, check, share_precompiled_headers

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


def test_a_precompiled_header_hides_no_fault():
    faults = "#include <vector>\n#include <vector>\nbool none(const std::vector<int>& all) {\n"
    write({"common.hpp": "#include <vector>\n", "src/clean.cpp": "std::vector<int> all();\n"})
    write({"src/faulty.cpp": faults + "  return all.size() == 0;\n}\n"})
    units = [
        Unit([Path(f"src/{name}.cpp")], ["-include", "common.hpp"]) for name in ("clean", "faulty")
    ]
    share_precompiled_headers(units, Path.cwd())
    assert all("-include-pch" in unit.flags for unit in units)
    assert check(units[0])[0]
    found = set(re.findall(r"\[([a-z-]+),", check(units[1])[1]))
    assert found == {"readability-duplicate-include", "readability-container-size-empty"}
