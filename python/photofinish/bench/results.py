"""A benchmark's JSON as objects, with the interface of `cuda.bench.results`.

`photofinish.load` reads more formats, and converts to pandas.
"""

import json
import os
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, overload

Center = TypeVar("Center")
Json = dict[str, Any]
Value = int | float | str
Estimator = Callable[["array[float]"], Center]
PairEstimator = Callable[["array[float]", "array[float]"], Center]

TYPES: dict[str, Callable[[str], Value]] = {"int64": int, "float64": float, "string": str}


@dataclass(frozen=True)
class BenchmarkResultDevice:
    id: int
    name: str
    data: Json


@dataclass(frozen=True)
class BenchmarkResultSummary:
    tag: str
    name: str | None
    hint: str | None
    hide: str | None
    description: str | None
    data: dict[str, Value]

    @property
    def value(self) -> Value | None:
        return self.get("value")

    def __getitem__(self, key: str) -> Value:
        return self.data[key]

    def get(self, key: str, default: Value | None = None) -> Value | None:
        return self.data.get(key, default)


def _summary(saved: Json) -> BenchmarkResultSummary:
    data = {one["name"]: TYPES[one["type"]](one["value"]) for one in saved.get("data") or ()}
    texts = {key: saved.get(key) for key in ("name", "hint", "hide", "description")}
    return BenchmarkResultSummary(tag=saved["tag"], data=data, **texts)


def _coordinate(axis: Json, value: Json) -> tuple[str, str]:
    """As `-a` takes it."""
    text = value["value"]
    for declared in axis["values"]:
        if declared.get("value") == TYPES[value["type"]](text):
            text = declared["input_string"]
    return axis["name"] + ("[pow2]" if axis["flags"] == "pow2" else ""), text


class SubBenchmarkState:
    def __init__(self, saved: Json, axes: list[Json], folder: Path) -> None:
        self.state_name: str = saved["name"]
        self.device: int | None = saved.get("device")
        self.type_config_index: int | None = saved.get("type_config_index")
        self.axis_values: list[Json] = saved.get("axis_values") or []
        self.is_skipped: bool = saved.get("is_skipped", False)
        self.skip_reason: str | None = saved.get("skip_reason")
        self.summaries = {one["tag"]: _summary(one) for one in saved.get("summaries") or ()}
        self.samples = self._series("file/sample_times", folder)
        self.frequencies = self._series("file/sample_freqs", folder)
        bandwidth = self.summaries.get("nv/cold/bw/global/utilization")
        self.bw = bandwidth and bandwidth.value
        by_name = {axis["name"]: axis for axis in axes}
        self.point = dict(_coordinate(by_name[one["name"]], one) for one in self.axis_values)

    def _series(self, hint: str, folder: Path) -> "array[float] | None":
        """None unless the run had `--jsonbin`, and that file is still beside its JSON."""
        for summary in self.summaries.values():
            file = folder / str(summary.get("filename", ""))
            if summary.hint == hint and file.is_file():
                if file.stat().st_size != 4 * int(summary["size"]):
                    raise ValueError(
                        f"{file} does not hold the {summary['size']} samples it should"
                    )
                return array("f", file.read_bytes())
        return None

    def name(self) -> str:
        return " ".join(f"{axis}={at}" for axis, at in self.point.items()) or self.state_name

    def center(self, estimator: Estimator[Center]) -> Center | None:
        return None if self.samples is None else estimator(self.samples)

    def center_with_frequencies(self, estimator: PairEstimator[Center]) -> Center | None:
        if self.samples is None or self.frequencies is None:
            return None
        return estimator(self.samples, self.frequencies)

    def __repr__(self) -> str:
        return f"<SubBenchmarkState {self.state_name}>"


class SubBenchmarkResult(Sequence[SubBenchmarkState]):
    def __init__(self, saved: Json, folder: Path) -> None:
        self.name: str = saved["name"]
        self.devices: list[int] = saved.get("devices") or []
        self.axes: list[Json] = saved.get("axes") or []
        self.states = [SubBenchmarkState(one, self.axes, folder) for one in saved["states"] or ()]

    @overload
    def __getitem__(self, index: int) -> SubBenchmarkState: ...
    @overload
    def __getitem__(self, index: slice) -> list[SubBenchmarkState]: ...
    def __getitem__(self, index: int | slice) -> SubBenchmarkState | list[SubBenchmarkState]:
        return self.states[index]

    def __len__(self) -> int:
        return len(self.states)

    def centers(self, estimator: Estimator[Center]) -> dict[str, Center | None]:
        return {state.name(): state.center(estimator) for state in self}

    def centers_with_frequencies(
        self, estimator: PairEstimator[Center]
    ) -> dict[str, Center | None]:
        return {state.name(): state.center_with_frequencies(estimator) for state in self}


@dataclass
class BenchmarkResult(Mapping[str, SubBenchmarkResult]):
    metadata: Any = None
    devices: dict[int, BenchmarkResultDevice] = field(default_factory=dict)
    subbenches: dict[str, SubBenchmarkResult] = field(default_factory=dict)

    @classmethod
    def empty(cls, *, metadata: Any = None) -> "BenchmarkResult":
        return cls(metadata)

    @classmethod
    def from_json(
        cls, json_path: str | os.PathLike[str], *, metadata: Any = None
    ) -> "BenchmarkResult":
        path = Path(json_path)
        saved = json.loads(path.read_bytes())
        try:
            devices = [
                BenchmarkResultDevice(one["id"], one["name"], one) for one in saved["devices"] or ()
            ]
            benchmarks = [SubBenchmarkResult(one, path.parent) for one in saved["benchmarks"] or ()]
        except (KeyError, TypeError) as error:
            raise ValueError(
                f"{path} is not NVBench's JSON, version 1; try photofinish.load"
            ) from error
        return cls(
            metadata, {one.id: one for one in devices}, {one.name: one for one in benchmarks}
        )

    def __getitem__(self, name: str) -> SubBenchmarkResult:
        return self.subbenches[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.subbenches)

    def __len__(self) -> int:
        return len(self.subbenches)

    def centers(self, estimator: Estimator[Center]) -> dict[str, dict[str, Center | None]]:
        return {name: one.centers(estimator) for name, one in self.items()}

    def centers_with_frequencies(
        self, estimator: PairEstimator[Center]
    ) -> dict[str, dict[str, Center | None]]:
        return {name: one.centers_with_frequencies(estimator) for name, one in self.items()}
