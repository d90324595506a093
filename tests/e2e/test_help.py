"""The installed man page, and the examples in the harness's help."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from helpers import BUILD, PHOTOFINISH, RACE_FIXTURE, ROOT, needs_harness, run

PAGE = BUILD / "prefix/share/man/man1/photofinish.1"
needs_man = pytest.mark.skipif(not shutil.which("man"), reason="needs man")


def examples_in(help_text):
    return re.findall(r"^  # .*\n  (.*)", help_text.partition("\nExamples:")[2], re.MULTILINE)


def help_texts(*path):
    text = run(PHOTOFINISH, *path, "--help").stdout
    yield text
    commands = text.partition("\nCommands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\w+)", commands, re.MULTILINE):
        yield from help_texts(*path, name)


@needs_man
def test_the_man_page_renders_with_no_warning_and_has_every_flag_and_example(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("MANWIDTH", "80")
    shown = run("man", "--warnings=w", "-l", PAGE)
    assert (shown.returncode, shown.stderr) == (0, "")
    texts = list(help_texts())
    assert any(text.startswith("Usage: photofinish ci summary") for text in texts)
    for text in texts:
        flags = re.findall(r"^  (-\S.*?)(?:  |$)", text, re.MULTILINE)
        for line in flags + examples_in(text):
            assert re.search(f"^ +{re.escape(line)}( |$)", shown.stdout, re.MULTILINE), line


def test_the_man_page_leaves_roff_nothing_to_obey_or_to_prettify():
    """Some systems' groff shows these as they are, so rendering it here would not tell."""
    for line in PAGE.read_text().splitlines()[1:]:
        assert line.isascii()
        assert not re.search(r"""['"`^~]|(?<!\\)-""", line)


def test_the_man_page_names_every_variable_of_ours_that_the_program_reads():
    sources = "".join(path.read_text() for path in ROOT.glob("src/**/*.cpp"))
    read = set(re.findall(r'environment_variable\("(PHOTOFINISH_\w+)"', sources))
    assert read == set(re.findall(r"PHOTOFINISH_[A-Z_]+", PAGE.read_text()))


@needs_man
def test_on_a_terminal_the_manual_opens_in_man(monkeypatch):
    monkeypatch.setenv("MANPAGER", "sed -n 1s/^/paged:/p")
    shown = run("script", "-qec", shlex.join([str(PHOTOFINISH), "manual"]), "/dev/null", input="")
    assert re.match(r"paged:.*PHOTOFINISH", shown.stdout)


@needs_harness
@pytest.mark.parametrize("program", [RACE_FIXTURE, BUILD / "bin/nvbench-ctl"], ids=["any", "ctl"])
def test_the_harness_accepts_the_examples_in_its_help(program):
    link = Path("a bench's $name").absolute()
    link.symlink_to(program)
    examples = examples_in(run(link, "--help").stdout)
    assert examples
    for line in examples:
        # It answers --version once it has read the other flags, and before it obeys any.
        result = run("sh", "-c", f"{line} --version")
        assert result.returncode == 0 or "needs a GPU" in result.stderr
