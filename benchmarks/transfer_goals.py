"""Measures photofinish-transfer on a GPU against its goals, for docs/transfer.md."""

import argparse
import json
import sys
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
    ranks: int
    flags: list[str]
    output: Path | None

    def run(self, program: str, *arguments: object) -> str:
        done = run_job(self.programs / program, *self.flags, *arguments, ranks=self.ranks)
        if done.returncode != 0:
            sys.exit(f"{program} {' '.join(map(str, arguments))} failed:\n{done.stderr}")
        return done.stdout

    def transfer(self, *arguments: object) -> Json:
        text = self.run("photofinish-transfer", "--device", "gpu", "--format", "json", *arguments)
        found: Json = json.loads(text)["transfer"]
        return found


def rate_text(rate: float) -> str:
    return f"{rate / 1e9:.3g} GB/s"


def report_codecs(setting: Setting, sweep: Json) -> bool:
    size = sweep["ranks"][0]["raw_bytes"]
    lines = setting.run("transfer_bare_nvcomp", "-A", "all").splitlines()
    bare = {words[0]: words[2:] for words in map(str.split, lines) if words}
    met = []
    for trial in sweep["trials"]:
        for stage, peer in zip(("compress", "decompress"), bare[trial["codec"]], strict=True):
            ours = trial["median_seconds"][stage]
            share = float(peer) / ours
            measured = (
                f"{rate_text(size / ours)}, {share:.1%} of the bare call's"
                f" {rate_text(size / float(peer))}, at a ratio of {trial['ratio']:.2f}"
            )
            is_met = trial["verified"] and share >= 0.9
            met.append(report(f"{trial['codec']} {stage}", measured, "verified, 90%", is_met))
    return all(met)


def report_pipeline(setting: Setting, unpaced: Json) -> bool:
    """One GPU both compresses and decompresses, so the link is paced to take as long as both."""
    codec, times = unpaced["codec"], unpaced["median_seconds"]
    wire_bytes = max(rank["wire_bytes"] for rank in unpaced["ranks"])
    link = wire_bytes / (times["compress"] + times["decompress"])
    paced = setting.transfer("-A", codec, "--link-rate", f"{link:.0f}B/s", "-r", 3)
    times = paced["trials"][0]["median_seconds"]
    share = max(times[stage] for stage in STAGES) / times["pipelined"]
    gain = times["serial"] / times["pipelined"]
    stages = ", ".join(f"{name} {times[name] * 1e3:.1f} ms" for name in (*STAGES, "pipelined"))
    measured = f"{share:.1%} of its slowest stage and {gain:.2f}x serial ({stages})"
    figure = f"{codec} pipeline at {rate_text(link)}"
    return report(figure, measured, "85% and 1.5x", share >= 0.85 and gain >= 1.5)


def report_break_even(trial: Json, schedule: str) -> bool:
    predicted, found = trial[schedule]["break_even"], trial[schedule]["paced_break_even"]
    figure = f"{trial['codec']} break-even, {schedule}"
    if not found:
        return report(figure, "out of the real link's reach", "within 15%", False)
    error = predicted / found - 1
    measured = f"predicted {rate_text(predicted)}, paced {rate_text(found)}, {error:+.1%}"
    return report(figure, measured, "within 15%", abs(error) <= 0.15)


def measure(setting: Setting, parts: list[str]) -> bool:
    flags: list[object] = ["--check-break-even"] if "break-even" in parts else []
    if setting.output:
        setting.output.mkdir(parents=True, exist_ok=True)
        stem = setting.output / f"transfer-{setting.ranks}"
        flags += ["--json", stem.with_suffix(".json"), "--plot", stem.with_suffix(".svg")]
    sweep = setting.transfer("-A", "all", *flags)
    first = sweep["ranks"][0]
    print(f"\n== transfer: {setting.ranks} ranks, {first['gpu']['name']}, {first['library']},")
    print(f"   {first['route']}, {first['raw_bytes']} bytes of {first['source']}")
    print(*sweep["answer"], sep="\n", flush=True)

    met = []
    if "codecs" in parts:
        met.append(report_codecs(setting, sweep))
    if "break-even" in parts:
        met += [
            report_break_even(trial, schedule)
            for trial in sweep["trials"]
            for schedule in ("serial", "pipelined")
        ]
    if "pipeline" in parts:
        met += [report_pipeline(setting, trial) for trial in sweep["trials"]]
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", default="codecs,break-even,pipeline")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--ranks", type=int, default=2)
    parser.add_argument("--output", type=Path, help="a folder for the sweep's JSON and plot")
    options, more = parser.parse_known_args()
    flags = ["-C", "ucx", "--synthetic", "integers", "--size", "4GiB", *more]
    setting = Setting(options.programs.resolve(), options.ranks, flags, options.output)
    return 0 if measure(setting, options.parts.split(",")) else 1


if __name__ == "__main__":
    sys.exit(main())
