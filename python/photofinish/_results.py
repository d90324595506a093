"""Result files, as the program reads and judges them."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from photofinish._prefix import PROGRAM

if TYPE_CHECKING:
    import pandas

File = str | os.PathLike[str]
Document = dict[str, Any]


class PhotofinishError(RuntimeError):
    """A file or an option was refused, or two outputs differ."""


@dataclass(frozen=True)
class _States:
    document: Document = field(repr=False)

    @property
    def states(self) -> list[Document]:
        return list(self.document["states"])

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each state. Nested keys are joined by dots, as in `axes.Elements`."""
        import pandas

        return pandas.json_normalize(self.states)


class Run(_States):
    """One run's states. `document` is `photofinish.run/1`."""

    def __repr__(self) -> str:
        return f"<Run of {len(self.states)} states>"


class Comparison(_States):
    """Two sides' states and their verdict. `document` is `photofinish.comparison/1`."""

    @property
    def verdict(self) -> str:
        return str(self.document["verdict"])

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.states)} states: {self.verdict}>"


def _ask(*words: str) -> Document:
    done = subprocess.run([PROGRAM, *words, "--format=json"], capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise PhotofinishError(done.stderr.decode(errors="replace").removeprefix("error: ").strip())
    return dict(json.loads(done.stdout))


def _paths(files: File | Sequence[File]) -> list[str]:
    """Absolute, so that none can pass for a flag."""
    listed = [files] if isinstance(files, str | os.PathLike) else files
    return [str(Path(file).absolute()) for file in listed]


def load(file: File) -> Run | Comparison:
    """Reads whatever `photofinish show` does."""
    document = _ask("show", *_paths(file))
    return Comparison(document) if "verdict" in document else Run(document)


def compare(
    base: File | Sequence[File],
    target: File | Sequence[File],
    *,
    metric: str | None = None,
    threshold_percent: float | None = None,
    flags: Sequence[str] = (),
) -> Comparison:
    """As `photofinish compare`, whose other `flags` it takes. Several files are repeated runs."""
    named = {"--metric": metric, "--threshold": threshold_percent}
    options = [f"{flag}={value}" for flag, value in named.items() if value is not None]
    sides = ["--base", *_paths(base), "--target", *_paths(target)]
    return Comparison(_ask("compare", *sides, *options, *flags))
