"""Findings about a change as a whole, silences, questions, the outside reviewer and the formats."""

import json
import re
from pathlib import Path

import pytest

from helpers import PHOTOFINISH, ROOT, commit, git, run, script, write
from reviews import benchmark, line_at, local, problems, refusal, shown, start

KERNEL = """constexpr int block = 128;
__global__ void scale(float* p, int n) {
  p[0] *= 2;
  __syncthreads();
}
int host_only() { return 1; }
"""
API = """#pragma once
#define LIB_VERSION 1
namespace lib {
void kept(const int& a, float b);
void extended(int a);
void narrowed(int a, int b = 0);
void moved();
using index = int;
struct gone { int member; void call(); };
enum class kind { a, b };
class table { int hidden; public: int size() const; int rows() const; };
namespace detail { void inner(); }
}
"""
NEW_API = """#pragma once
namespace lib {
void kept(int const& renamed,
          float b);
void extended(int a, bool more = false);
void narrowed(int a, int b);
using index LIB_DEPRECATED("Use int") = int;
enum class kind { a };
class table { public: int size() const; };
}
"""
LAUNCH = "work<<<1, 32>>>(n);"


def test_what_callers_and_scripts_lose_is_found():
    options = 'void parse() {{ if (a == "--fast") f(); {} run({{"git", {}}}); }}\n'
    start(
        {
            "include/lib/api.hpp": API,
            "include/lib/old.hpp": "void old();\n",
            "src/parse.cpp": options.format(
                'app.add_flag("-s,--slow"); app.add_flag("--moved");', '"--quiet"'
            ),
            "src/out.cpp": 'void f() { s.add_summary("lib/rate"); s.add_summary("lib/kept"); }\n',
            "pkg/__init__.py": "def gone(): ...\ndef moved(): ...\ndef _own(): ...\n",
        }
    )
    git("rm", "--quiet", "include/lib/old.hpp")
    commit(
        {
            "include/lib/api.hpp": NEW_API,
            "include/lib/more.hpp": "#pragma once\nnamespace lib { void moved(); }\n",
            "src/parse.cpp": options.format("", ""),
            "src/other.cpp": 'void g() { app.add_flag("--moved"); }\n',
            "src/out.cpp": 'void f() { s.add_summary("lib/kept"); }\n',
            "pkg/__init__.py": "from pkg.other import moved\n",
        }
    )
    report = local("feedback")
    lost = {text.split()[0] for text in problems(report, "removed-declaration")}
    assert lost == {"LIB_VERSION", "lib::gone", "lib::kind::b", "lib::table::rows", "The", "gone"}
    assert problems(report, "changed-signature") == [
        "lib::narrowed no longer takes (int, int) as it did."
    ]
    assert problems(report, "removed-flag") == ["The flag --slow is no longer accepted."]
    assert problems(report, "removed-summary") == ["The summary 'lib/rate' is no longer written."]
    assert report["findings"][-1]["severity"] == "warning"
    assert [one["file"] for one in report["findings"] if one["in_base"]] == ["include/lib/old.hpp"]


def test_device_code_needs_a_race_and_a_test_but_comments_and_host_code_do_not():
    tuning = "constexpr int threads = {};\n"
    start({"src/k.cu": KERNEL, "src/tuning.hpp": tuning.format(128)})
    harmless = KERNEL.replace("return 1", "return 2").replace("*= 2;", "*= 2;  // twice")
    write({"src/k.cu": harmless, "src/tuning.hpp": "// why\n" + tuning.format(128)})
    assert local("feedback")["findings"] == []

    write({"src/k.cu": KERNEL.replace("*= 2", "*= 3"), "src/tuning.hpp": tuning.format(256)})
    seen = {(one["check"], line_at(one)) for one in local("feedback")["findings"]}
    assert seen == {
        ("no-race", "p[0] *= 3;"),
        ("no-test", "p[0] *= 3;"),
        ("no-race", "constexpr int threads = 256;"),
    }
    write({"tests/k_test.cu": "TEST(k, scales) {}\n"})
    assert problems(local("feedback"), "no-test") == []


def test_a_kernel_changes_with_its_pragmas_and_with_the_values_that_it_uses():
    files = {
        "src/pragma.cu": "__global__ void a() {\n#pragma unroll 1\n  for (;;) {}\n}\n",
        "src/macro.cu": "#define TILE 1\n__global__ void b() { f(TILE); }\n",
        "src/sizes.hpp": "constexpr int width = 1;\n",
        "src/log.hpp": "constexpr int verbosity = 1;\n",
    }
    user = '#include "sizes.hpp"\n#include "log.hpp"\n__global__ void c() { f(width); }\n'
    start(files | {"src/user.cu": user + "int d() { return verbosity; }\n"})
    write({path: text.replace("1", "2") for path, text in files.items()})
    named = {re.search(r"\((.*)\)", text)[1] for text in problems(local("feedback"), "no-race")}
    assert named == {"a", "TILE", "width"}


def test_an_attached_race_must_be_of_this_code_and_clean(tmp_path):
    config = '[[suite]]\nname = "s"\ncommand = "test ! -e broken"\ngpu = false\n'
    start({"src/k.cu": KERNEL, "photofinish.toml": config})
    write({"src/k.cu": KERNEL.replace("*= 2", "*= 3"), "broken": ""})
    raced = run(PHOTOFINISH, "ab", "--format", "json")
    assert raced.returncode == 1, raced.stderr
    file = tmp_path / "race.json"
    file.write_text(raced.stdout)
    assert problems(local("feedback", "--comparison", file), "race-regression") == [
        "The attached race has 1 regression: s (failed)."
    ]

    race = json.loads(raced.stdout) | {"verdict": "unchanged", "unfinished": None}
    race["states"][0] |= {"status": "same", "delta": 0, "failed": {"base": False, "target": False}}
    file.write_text(json.dumps(race))
    commit()
    write({"README.md": "Docs do not change the speed.\n"})
    report = local("feedback", "--comparison", file)
    assert [one["check"] for one in report["findings"]] == ["no-test"]
    assert report["race"].startswith("unchanged")

    write({"src/k.cu": KERNEL.replace("*= 2", "*= 4")})
    assert "src/k.cu differs" in problems(local("feedback", "--comparison", file), "no-race")[0]
    assert "missing.json" in refusal("feedback", "--comparison", "missing.json")


def test_silenced_findings_are_listed_apart_with_their_reasons():
    config = '[[review.silence]]\ncheck = "{}"\npaths = ["bench/old/**"]\nreason = "Legacy"\n'
    start({"photofinish.toml": "\ufeff" + config.format("launch-stream").replace("\n", "\r\n")})
    write(
        {
            "bench/old/a.cu": benchmark(LAUNCH),
            "bench/above.cu": benchmark(
                f"// photofinish: ignore launch-stream: On purpose\n{LAUNCH}"
            ),
            "bench/beside.cu": benchmark(
                f"{LAUNCH} /* photofinish: ignore launch-stream */\n{LAUNCH}"
            ),
            "bench/typo.cu": benchmark(f"{LAUNCH} // photofinish: ignore launch-streams: no"),
        }
    )
    report = local("feedback", "--fail-on", "error")
    assert {one["file"]: one["reason"] for one in report["silenced"]} == {
        "bench/old/a.cu": "Legacy",
        "bench/above.cu": "On purpose",
        "bench/beside.cu": "no reason is given",
    }
    assert [one["file"] for one in report["findings"]] == ["bench/beside.cu", "bench/typo.cu"]
    assert "Did you mean 'launch-stream'?" in report["unknown"][-1]
    shown("feedback", "--offline", "--fail-on", "warning", code=1)

    write({"photofinish.toml": "\n" + config.format("no-rase")})
    assert "photofinish.toml:2: there is no check 'no-rase'" in refusal("feedback", "--offline")
    write({"photofinish.toml": "[review]\nsilences = []\n"})
    assert "photofinish.toml:2: there is no key 'silences'" in refusal("--offline")


def test_questions_come_from_the_diff():
    sound = benchmark("work(launch);")
    start({"src/k.cu": KERNEL, "include/a.hpp": "void f(int n = 1);\n", "bench/b.cu": sound})
    write({"README.md": "Nothing to ask.\n"})
    assert local("adversarial")["questions"] == []

    index = "int i = blockIdx.x * blockDim.x;\n  if (n < 4096) return;"
    write(
        {
            "src/k.cu": KERNEL.replace("128", "512").replace("__syncthreads();", index),
            "include/a.hpp": "void f(int n = 2);\nvoid g();\n",
            "bench/b.cu": sound.replace("{1, 2}", "{1}"),
            "CMakeLists.txt": "project(p)\nfind_package(Boost)\n",
        }
    )
    report = local("adversarial")
    asked = [(one["theme"], line_at(one), one["question"]) for one in report["questions"]]
    for theme, line, words in [
        ("assumptions", "constexpr int block", "block goes from 128 to 512"),
        ("assumptions", "int i =", "scale loses __syncthreads"),
        ("assumptions", "int i =", "2^31"),
        ("promises", "if (n < 4096)", "both sides of it"),
        ("promises", "NVBENCH_BENCH", "'N' goes from {1, 2} to {1}"),
        ("breakage", "void f", "A default of f goes from 1 to 2"),
        ("simplicity", "void g", "g becomes public"),
        ("simplicity", "find_package", "dependency"),
    ]:
        assert any(a == theme and b.startswith(line) and words in c for a, b, c in asked), words
    assert report["findings"] == []


def test_a_reviewer_gets_the_brief_and_only_real_places_are_kept(tmp_path):
    start({"AGENTS.md": "Be kind.\n", "gone.txt": "old\n"})
    git("rm", "--quiet", "gone.txt")
    write({"bench/a.cu": benchmark(LAUNCH), "two.txt": "a\nb"})
    places = [("./two.txt", 2.0), ("gone.txt", "1"), ("two.txt", 3), ("two.txt", 0), ("no.txt", 1)]
    places += [("../reply", 1), ("bench", 1), ("two.txt", None)]
    reply = {
        "summary": "Fine.",
        "findings": [{"file": f, "line": n, "severity": "High", "problem": "P"} for f, n in places],
        "questions": [{"file": "two.txt", "line": 1, "question": "Why?"}],
    }
    write({tmp_path / "reply": f"```json\r\n{json.dumps(reply)}\r\n```\r\n"})
    reviewer = script(tmp_path / "reviewer", "cat > ../brief; cat ../reply")

    report = local("feedback", "--reviewer", reviewer)
    assert [(one["check"], one["file"], one["severity"]) for one in report["findings"]] == [
        ("reviewer", "gone.txt", "error"),
        ("reviewer", "two.txt", "error"),
        ("launch-stream", "bench/a.cu", "warning"),
    ]
    assert [one["question"] for one in report["questions"]] == ["Why?"]
    assert len(report["reviewer"]["dropped"]) == 6
    assert report["patch"] is None
    brief = json.loads((tmp_path / "brief").read_text())
    assert brief["guides"] == [{"path": "AGENTS.md", "text": "Be kind.\n"}]
    assert LAUNCH in brief["patch"]
    assert [one["check"] for one in brief["findings"]] == ["launch-stream"]

    assert local("context", "--reviewer", reviewer)["reviewer"]["summary"] == "Fine."
    assert "Orient" in json.loads((tmp_path / "brief").read_text())["instructions"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("exit 7", "7"),
        ("echo Looks good", "not JSON"),
        ("echo '{\"findings\": 1}'", "must be a list"),
        ("printf '[%.0s' $(seq 99)", "nests over 16"),
        ("head -c 5000000 /dev/zero", "4.0"),
        ("sleep 60", "stopped"),
    ],
)
def test_a_failed_reviewer_costs_none_of_our_findings(command, cause):
    start()
    write({"bench/a.cu": benchmark(LAUNCH)})
    limit = "0.1s" if "sleep" in command else "1m"
    report = local("feedback", "--reviewer", command, "--reviewer-timeout", limit, code=3)
    assert cause in report["reviewer"]["failure"]
    assert len(report["findings"]) == 1


def test_odd_names_stay_text_in_every_format():
    start()
    name = "bench/a b,c:%0A`<i>é\n::error::.cu"
    write({name: benchmark("work(launch);", 'state.get_int64("[x](y) <b> 100%");')})

    sarif = json.loads(shown("feedback", "--offline", "--format", "sarif"))["runs"][0]
    (result,) = sarif["results"]
    place = result["locations"][0]["physicalLocation"]
    uri = "bench/a%20b%2Cc%3A%250A%60%3Ci%3E%C3%A9%0A%3A%3Aerror%3A%3A.cu"
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (uri, 5)
    assert r"\[x\](y)" in result["message"]["text"]
    assert result["ruleId"] in {rule["id"] for rule in sarif["tool"]["driver"]["rules"]}

    first, missing = shown("feedback", "--offline", "--format", "github").splitlines()
    assert first.startswith(
        "::error file=bench/a b%2Cc%3A%250A`<i>é%0A%3A%3Aerror%3A%3A.cu,line=5,"
        "title=undeclared-axis::The axis '[x](y) <b> 100%25'"
    )
    assert missing.startswith("::warning title=photofinish review::Required context is missing")

    markdown = shown("feedback", "--offline", "--format", "markdown")
    assert r"\[x\](y) \<b\> 100%" in markdown
    assert "`` bench/a b,c:%0A`<i>é ::error::.cu:5 ``" in markdown
    text = shown("feedback", "--offline")
    assert text.index("Findings") < text.index("In short")
    assert "\n::error" not in text


def test_the_manual_and_the_skills_name_what_exists():
    start()
    sarif = json.loads(shown("feedback", "--offline", "--format", "sarif"))
    manual = (ROOT / "docs/review.md").read_text()
    for rule in sarif["runs"][0]["tool"]["driver"]["rules"]:
        assert f"`{rule['id']}`" in manual

    flags = shown("--help") + run(PHOTOFINISH, "ab", "--help").stdout
    skills = list(Path(ROOT, "skills").glob("*/SKILL.md"))
    assert len(skills) == 4
    for skill in skills:
        text = skill.read_text()
        assert text.startswith(f"---\nname: {skill.parent.name}\ndescription: ")
        assert set(re.findall(r"--[a-z-]*[a-z]", text)) <= set(re.findall(r"--[a-z-]+", flags))
