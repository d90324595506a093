"""Measures photofinish.bench beside cuda.bench on this GPU. Its Python must have the wheel."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.goals import report
from benchmarks.harness import COLD, Run, run

SCRIPTS = Path(__file__).parent / "python"
PARTS = ["torch", "cupy", "triton", "numba", "planted"]
# Importing a library takes both sides as long, so a short script gains less.
ONE_THIRD = {"torch": "Type=float32", "cupy": "Type=float32", "triton": "Block=1024"}


def variant(library: str, path: Path, old: str = "", new: str = "") -> Path:
    text = (SCRIPTS / f"{library}_bench.py").read_text()
    if old not in text:
        sys.exit(f"the {library} script no longer has '{old}'")
    path.write_text(f"#!{sys.executable}\n{text.replace(old, new)}")
    path.chmod(0o755)
    return path


def compare(library: str, mine: Run, theirs: Run) -> bool:
    if mine.status != 0 or theirs.status != 0 or mine.figures.keys() != theirs.figures.keys():
        return report(library, f"exits {mine.status} and {theirs.status}", "both finish", False)
    gaps = []
    for name, figures in theirs.figures.items():
        gaps.append(mine.figures[name][COLD] / figures[COLD] - 1)
        print(f"      {name}: {gaps[-1]:+.2%} from {figures[COLD] * 1e6:.1f} µs")
    worst, gain = max(gaps, key=abs), theirs.seconds / mine.seconds
    took = f"{theirs.seconds:.1f} s over {mine.seconds:.1f} s = {gain:.1f}x"
    script = f"{library}, {len(gaps)} states"
    return all(
        [
            report(f"{script}, worst cold time", f"{worst:+.2%}", "2%", abs(worst) <= 0.02),
            report(f"{script}, wall time", took, "5x", gain >= 5),
        ]
    )


def beside_peer(library: str, scratch: Path) -> bool:
    ours = variant(library, scratch / "ours.py")
    peer = variant(library, scratch / "peer.py", "import photofinish.bench", "import cuda.bench")
    run(ours, "--profile")  # so that neither pays for the library's first compile
    slices = [["-a", ONE_THIRD[library]]] if library in ONE_THIRD else []
    met = [compare(library, run(ours, *flags), run(peer, *flags)) for flags in [[], *slices]]
    return all(met)


def planted(scratch: Path) -> bool:
    base = variant("triton", scratch / "base.py")
    slower = variant("triton", scratch / "slower.py", "STEPS = 1600", "STEPS = 1632")
    program = Path(sys.executable).with_name("photofinish")
    command = [str(word) for word in (program, "ab", "--executables", base, slower)]
    done = subprocess.run(
        [*command, "-a", ONE_THIRD["triton"], "--format=json"],
        cwd=scratch,
        stdout=subprocess.PIPE,
        check=False,
    )
    states = json.loads(done.stdout)["states"]
    found = [state["delta"] for state in states if state["status"] == "slower"]
    measured = f"{len(found)} of {len(states)} slower: " + ", ".join(f"{d:+.1%}" for d in found)
    return report("2% more steps in Triton", measured, "found", bool(found))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="where cuda-bench is installed")
    parser.add_argument("--part", choices=PARTS, action="append", help="default: all")
    options = parser.parse_args()
    os.environ["PYTHONPATH"] = str(options.peers.resolve())
    with tempfile.TemporaryDirectory() as folder:
        met = [
            planted(Path(folder)) if part == "planted" else beside_peer(part, Path(folder))
            for part in options.part or PARTS
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
