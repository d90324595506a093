"""The installed completions, with Tab pressed in real shells."""

import os
import pty
import select
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import BUILD, PHOTOFINISH, git, run, script, write

SHARE = BUILD / "prefix/share"
BRANCH = "it's$(odd)@x=1"

# How to start each, and how to load the completions.
SHELLS = {
    "bash": (
        ["bash", "--norc", "-i"],
        'source "$SHARE/bash-completion/completions/photofinish"',
    ),
    "zsh": (
        ["zsh", "-f", "-i"],
        'fpath=("$SHARE/zsh/site-functions" $fpath); autoload compinit; compinit -uD',
    ),
    "fish": (
        ["fish", "--no-config", "-i"],
        'set fish_complete_path "$SHARE/fish/vendor_completions.d"',
    ),
}
COMPLETED = {
    "calib\t": "calibrate",
    "ci mat\t --git\t gr\t": "ci matrix --github groups",
    "ab --format=mark\t": "ab --format=markdown",
    "ab -a N=1 --thr\t": "ab -a N=1 --threshold",
    "ab --executables x res\t": "ab --executables x results 1.json",
    "ab --output=res\t": "ab --output=results 1.json",
    "ab --output-dir r\t": "ab --output-dir races",
    "ab --output-dir=r\t": "ab --output-dir=races",
    "ab --seed res\t": "ab --seed res",
    "compare results\\ 1.json 'res\t": "compare results 1.json results 1.json",
    "review --offline adv\t": "review --offline adversarial",
    "bisect mai\t it\t": f"bisect main {BRANCH}",
}


def type_into(shell, lines):
    """Types each line once the one before has printed its mark."""
    keyboard, terminal = pty.openpty()
    words = ["setsid", "--ctty", *shell]
    with subprocess.Popen(words, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        try:
            for line in lines:
                os.write(keyboard, f"{line} ; printf '<%s>\\n' done\n".encode())
                screen = b""
                while b"<done>" not in screen:
                    assert select.select([keyboard], [], [], 30)[0], screen
                    screen += os.read(keyboard, 65536)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.usefixtures("main_commit")
def test_tab_completes_commands_flags_choices_refs_and_paths(shell, tmp_path, monkeypatch):
    if not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    git("branch", BRANCH)
    write({"results 1.json": "", "races/kept": ""})
    # Entering a line saves its words.
    script(
        tmp_path / "bin/photofinish",
        '[ "$1" = --complete ] && exec "$PROGRAM" "$@"; echo "$*" >>given',
    )
    # Or fish would start parsing every man page, in the background.
    (tmp_path / "fish/generated_completions").mkdir(parents=True)
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    monkeypatch.setenv("PROGRAM", str(PHOTOFINISH))
    monkeypatch.setenv("SHARE", str(SHARE))
    monkeypatch.setenv("TERM", "vt100")
    command, loading = SHELLS[shell]
    type_into(command, [loading, *(f"photofinish {typed}" for typed in COMPLETED)])
    given = [line.rstrip("/") for line in Path("given").read_text().splitlines()]
    assert given == list(COMPLETED.values())


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ci ", "words matrix changes summary"),
        ("--", "words --help --version"),
        ("nonsense ", "words"),
        ("ab --base ", "words"),  # outside a repository
        ("history --format ", "words text markdown json html"),
        ("comment file ", "words --pr -h --help"),
        ("compare --base a b ", "files"),
        ("compare --base a b --ru", "words --rule"),
        ("ab --resume ", "folders"),
        ("ab --resume x --dry", "words --dry-run"),
        ("ab --sbatch --", "words"),
        ("review --format=json feed", "words feedback"),
        ("show -- -", "files"),
    ],
)
def test_the_program_knows_what_may_come_next(line, offered):
    result = run(PHOTOFINISH, "--complete", *line.split(" "))
    assert [row.split("\t")[0] for row in result.stdout.splitlines()] == offered.split()
    assert (result.returncode, result.stderr) == (0, "")
