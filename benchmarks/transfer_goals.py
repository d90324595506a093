"""Measures photofinish-transfer on a GPU against its goals, for docs/transfer.md."""

import argparse
import json
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.goals import report
from benchmarks.transfer_jobs import run_job

Json = dict[str, Any]
STAGES = ("compress", "send", "decompress")


@dataclass
class Setting:
    programs: Path
    flags: list[str]
    output: Path | None

    def run(self, program: str, *arguments: object) -> str:
        done = run_job(self.programs / program, *arguments, *self.flags)
        if done.returncode != 0:
            sys.exit(f"{program} failed:\n{done.stderr}")
        return done.stdout


def rate_text(rate: float) -> str:
    return f"{rate / 1e9:.3g} GB/s"


def report_codec(codec: str, found: dict[str, float], stage: str) -> bool:
    ours, bare = (found["raw_bytes"] / found[name] for name in (stage, f"bare_{stage}"))
    measured = (
        f"{rate_text(ours)}, {ours / bare:.1%} of the bare call's {rate_text(bare)},"
        f" at a ratio of {found['raw_bytes'] / found['wire_bytes']:.2f}"
    )
    return report(f"{codec} {stage}", measured, "90%", ours / bare >= 0.9)


def report_pipeline(codec: str, found: dict[str, float]) -> bool:
    share = max(found[stage] for stage in STAGES) / found["pipelined"]
    gain = sum(found[stage] for stage in STAGES) / found["pipelined"]
    stages = ", ".join(f"{name} {found[name] * 1e3:.1f} ms" for name in (*STAGES, "pipelined"))
    measured = f"{share:.1%} of its slowest stage and {gain:.2f}x serial ({stages})"
    figure = f"{codec} pipeline at {rate_text(found['link_rate'])}"
    return report(figure, measured, "85% and 1.5x", share >= 0.85 and gain >= 1.5)


def measure_stages(setting: Setting) -> list[bool]:
    lines = setting.run("transfer_stages", "--size", "4GiB").splitlines()
    print(f"\n== transfer stages, all verified: {lines[0]}")
    met = []
    for codec, *words in map(str.split, lines[1:]):
        found = {name: float(value) for name, value in (word.split("=") for word in words)}
        met += [report_codec(codec, found, stage) for stage in ("compress", "decompress")]
        met.append(report_pipeline(codec, found))
    return met


def report_break_even(trial: Json, schedule: str) -> bool:
    predicted, found = trial[schedule]["break_even"], trial[schedule]["paced_break_even"]
    figure = f"{trial['codec']} break-even, {schedule}"
    if not found:
        return report(figure, "out of the real link's reach", "within 15%", False)
    error = predicted / found - 1
    measured = f"predicted {rate_text(predicted)}, paced {rate_text(found)}, {error:+.1%}"
    return report(figure, measured, "within 15%", abs(error) <= 0.15)


def measure_break_even(setting: Setting) -> list[bool]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = setting.output or Path(scratch)
        files = ["--json", folder / "transfer.json", "--plot", folder / "transfer.svg"]
        text = setting.run("photofinish-transfer", "--size", "2GiB", "--check-break-even", *files)
        trials = json.loads((folder / "transfer.json").read_text())["transfer"]["trials"]
    print(f"\n== transfer break-even\n{text}")
    return [report_break_even(trial, how) for trial in trials for how in ("serial", "pipelined")]


PARTS = {"stages": measure_stages, "break-even": measure_break_even}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the programs.")
    parser.add_argument("--part", choices=PARTS, help="only this one")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--output", type=Path, help="a folder for the sweep's JSON and plot")
    options, more = parser.parse_known_args()
    flags = ["--device", "gpu", "-C", "ucx", "-A", "all", "--synthetic", "integers", *more]
    setting = Setting(options.programs.resolve(), flags, options.output)
    chosen = [PARTS[options.part]] if options.part else PARTS.values()
    met = [each for measure in chosen for each in measure(setting)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
