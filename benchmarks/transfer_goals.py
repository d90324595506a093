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
CODECS = {"gpu": "cascaded,ans,snappy,lz4,zstd", "cpu": "lz4,zstd"}


@dataclass
class Setting:
    programs: Path
    flags: list[str]
    cap: float

    def run(self, program: str, codec: str, *arguments: object) -> str | None:
        """A job for each codec, so that one that fails costs no other its figures."""
        flags = ["-A", codec, *arguments, *self.flags]
        done = run_job(self.programs / program, *flags, cap=self.cap)
        if done.returncode == 0:
            return done.stdout
        last_steps = "\n".join(done.stderr.splitlines()[-20:])
        print(f"FAIL  {codec}: {program} ended with\n{last_steps}", flush=True)
        return None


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


def measure_stages(setting: Setting, codec: str) -> list[bool]:
    text = setting.run("transfer_stages", codec, "--size", "4GiB")
    if text is None:
        return [False]
    # UCX writes its warnings among them.
    conditions, figures = (line for line in text.splitlines() if not line.startswith("["))
    print(f"\n== {codec}'s stages, verified: {conditions}")
    pairs = (word.split("=") for word in figures.split()[1:])
    found = {name: float(value) for name, value in pairs}
    with_a_peer = [stage for stage in STAGES if f"bare_{stage}" in found]
    met = [report_codec(codec, found, stage) for stage in with_a_peer]
    return [*met, report_pipeline(codec, found)]


def report_break_even(trial: Json, schedule: str) -> bool:
    predicted, found = trial[schedule]["break_even"], trial[schedule]["paced_break_even"]
    figure = f"{trial['codec']} break-even, {schedule}"
    if not found:
        return report(figure, "out of the real link's reach", "within 15%", False)
    error = predicted / found - 1
    measured = f"predicted {rate_text(predicted)}, paced {rate_text(found)}, {error:+.1%}"
    return report(figure, measured, "within 15%", abs(error) <= 0.15)


def measure_break_even(setting: Setting, codec: str) -> list[bool]:
    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch) / "job.json"
        flags = ["--size", "2GiB", "--check-break-even", "--json", saved]
        if setting.run("photofinish-transfer", codec, *flags) is None:
            return [False]
        found = json.loads(saved.read_text())["transfer"]
    print(f"\n== {codec}'s break-even", *found["answer"], sep="\n")
    return [report_break_even(found["trials"][0], how) for how in ("serial", "pipelined")]


PARTS = {"stages": measure_stages, "break-even": measure_break_even}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags go to the programs.", allow_abbrev=False
    )
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--device", choices=CODECS, default="gpu", help="cpu only tries the script")
    parser.add_argument("-A", "--codec", help="a list; by default, all that the device has")
    parser.add_argument("--cap", type=float, default=45, help="seconds for each codec's job")
    options, more = parser.parse_known_args()
    flags = ["--device", options.device, "-C", "ucx", "--synthetic", "integers"]
    flags += ["--timeout", "15s", "--log-steps", *more]
    setting = Setting(options.programs.resolve(), flags, options.cap)
    codecs = (options.codec or CODECS[options.device]).split(",")
    met = [each for codec in codecs for each in PARTS[options.part](setting, codec)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
