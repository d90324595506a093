"""The string search on a real GPU: its GoogleTest program, and its example."""

import codecs
import random
from pathlib import Path

import pytest

from gpu_suites import each_sanitizer, run_suites, run_suites_from_ptx, run_suites_under_sanitizer
from helpers import BUILD, needs_gpu, run

pytestmark = needs_gpu

TESTS = BUILD / "bin/string_search_gpu_tests"
SEARCH_LINES = BUILD / "bin/search-lines"
SMALL_SUITES = ["Contract", "EveryPath"]


def test_every_search_agrees_with_the_reference():
    run_suites(TESTS)


def test_so_does_the_code_that_other_gpus_compile_from_ptx():
    run_suites_from_ptx(TESTS, SMALL_SUITES)


@pytest.mark.sanitizer
@each_sanitizer
def test_the_search_is_clean_under_compute_sanitizer(tool):
    run_suites_under_sanitizer(TESTS, SMALL_SUITES, tool)


def report_of(lines, words):
    """What the example should print."""
    report = []
    for word in words:
        hits = [number for number, line in enumerate(lines) if word in line]
        report.append(f"{word}: {len(hits)} line{'' if len(hits) == 1 else 's'}")
        if hits:
            report[-1] += f", first at line {hits[0] + 1}, column {lines[hits[0]].find(word) + 1}"
    with_any = sum(any(word in line for word in words) for line in lines)
    return [*report, f"Lines with any of them: {with_any} of {len(lines)}"]


def search_lines(*arguments):
    result = run(SEARCH_LINES, *arguments, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.mark.parametrize(
    ("mark", "newline", "ending"), [(b"", "\n", "\n"), (codecs.BOM_UTF8, "\r\n", "")]
)
def test_the_example_agrees_with_python(mark, newline, ending):
    draw = random.Random(1)
    vocabulary = ["GET", "naïve", "timed", "out", "日本語", "🙂", "error", "errors", "200"]
    lines = [" ".join(draw.choices(vocabulary, k=draw.randrange(9))) for _ in range(5000)]
    lines = ["start é", *lines, "é the end"]
    words = ["start", "error", "timed out", "本", "🙂 🙂 🙂", "absent", "error", "end"]
    Path("log").write_bytes(mark + (newline.join(lines) + ending).encode())
    listed = newline.join([*words[:3], "", " \t", f" {words[3]}\t ", *words[4:]]) + ending
    Path("words").write_bytes(mark + listed.encode())
    assert search_lines("log", *words) == report_of(lines, words)
    assert search_lines("log", "--words", "words") == report_of(lines, words)


def test_the_example_takes_many_words_in_batches_of_lines():
    lines = ["."] * 30_000
    words = [f"<{number}>" for number in range(20_000)]
    for number in range(0, len(lines), 101):
        lines[number] = f"é <{number // 2}> <7>"
    Path("log").write_text("\n".join(lines), encoding="utf-8")
    Path("words").write_text("\n".join(words))
    present = sorted({word for line in lines for word in line.split()[1:]})
    *found, total = report_of(lines, present)
    by_word = dict(zip(present, found, strict=True))
    expected = [by_word.get(word, f"{word}: 0 lines") for word in words]
    assert search_lines("log", "--words", "words") == [*expected, total]


def test_the_example_finds_nothing_in_an_empty_file():
    Path("log").touch()
    assert search_lines("log", "word") == report_of([], ["word"])
