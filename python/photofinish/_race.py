"""A race of two callables in this process."""

import html
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from photofinish._results import PhotofinishError

CAVEAT = "One process is weaker evidence than `photofinish ab`, which repeats with fresh ones."


@dataclass(frozen=True, repr=False)
class Race:
    """Times are seconds. `delta` and `interval` are the target's change, as fractions."""

    status: str  # slower, faster, same or unresolved
    metric: str  # gpu_time or cpu_time
    base: float
    target: float
    delta: float
    interval: tuple[float, float]
    rounds: int
    outputs_agree: bool | None  # None if they were not checked
    warnings: tuple[str, ...]

    def _lines(self) -> list[str]:
        low, high = self.interval
        clock = self.metric[:3].upper()
        times = f"{_duration(self.base)} -> {_duration(self.target)} of {clock} time"
        checked = "The outputs agree." if self.outputs_agree else "The outputs were not checked."
        change = f"{self.status}: {self.delta:+.1%} ({low:+.1%} to {high:+.1%})"
        return [change, f"{times}, in {self.rounds} rounds. {checked}", *self.warnings, CAVEAT]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        verdict, *rest = map(html.escape, self._lines())
        return "<br>".join([f"<strong>{verdict}</strong>", *rest])


def _duration(seconds: float) -> str:
    size, unit = next(
        (u for u in [(1, "s"), (1e-3, "ms"), (1e-6, "µs")] if seconds >= u[0]), (1e-9, "ns")
    )
    return f"{seconds / size:.4g} {unit}"


def _are_equal(first: Any, second: Any) -> bool:
    if first is None and second is None:
        raise PhotofinishError("check=True compares what the callables return, and both give None")
    # Arrays of two shapes could be broadcast to agree.
    if getattr(first, "shape", None) != getattr(second, "shape", None):
        return False
    equal = first == second
    return bool(equal.all() if hasattr(equal, "all") else equal)


def race(
    base: Callable[[], Any],
    target: Callable[[], Any],
    *,
    check: bool | Callable[[Any, Any], object] = False,
    cpu: bool = False,
    stream: object = None,
    threshold_percent: float = 1,
    budget_seconds: float = 30,
) -> Race:
    """Whether `target` is slower or faster than `base`. They take turns, and have no arguments.

    With a GPU, it times their work on the default stream or on `stream`; without one, or with
    `cpu`, it times the calls. `check` first compares what they return: with `==`, or with a
    function such as `torch.allclose`.
    """
    from photofinish.bench import _native

    for name, number in {
        "threshold_percent": threshold_percent,
        "budget_seconds": budget_seconds,
    }.items():
        if not 0 < number < math.inf:
            raise ValueError(f"{name} must be a positive number, not {number}")
    if check and not (check if callable(check) else _are_equal)(base(), target()):
        raise PhotofinishError("the two callables' outputs differ")
    found = _native.race(base, target, cpu, stream, threshold_percent / 100, budget_seconds)
    return Race(
        found.status,
        "gpu_time" if found.is_on_gpu else "cpu_time",
        found.base,
        found.target,
        found.delta,
        found.interval,
        found.rounds,
        True if check else None,
        tuple(dict.fromkeys(found.warnings)),
    )
