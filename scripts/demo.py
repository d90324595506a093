"""Races a branch with two planted changes against main. Exits 0 if the race finds both."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.scratch_project import ROOT, Comparison, ScratchProject

PLANTED = {"transpose": "faster", "series": "slower"}
SUITES = {
    "gpu": ["gpu"],
    "cpu": ["cpu"],
    "commands": ["checksum", "series", "transpose"],
}
ANNOUNCEMENTS = {
    "gpu": "Racing CUDA kernels on the GPU.",
    "cpu": "No GPU here, so this races CPU-only benchmarks.",
    "commands": "No CUDA toolkit here, so this races plain commands.",
}


def what_this_machine_can_race(prefix: Path) -> str:
    if not (prefix / "include/nvbench").is_dir():
        return "commands"
    if shutil.which("nvidia-smi"):
        listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False)
        if listing.stdout.startswith("GPU "):
            return "gpu"
    return "cpu"


def create_with_branch(project: ScratchProject) -> None:
    project.create()
    project.start_branch("tiled-transpose")
    project.git("apply", str(ROOT / "scripts/demo_branch.patch"))
    project.commit("Tile the transpose, and sum more terms of the series")


def missed(comparison: Comparison) -> list[str]:
    found = {(state["benchmark"], state["status"]) for state in comparison["states"]}
    return [name for name, status in PLANTED.items() if (name, status) not in found]


def unplanted_changes(comparison: Comparison) -> int:
    return sum(
        state["status"] in ("slower", "faster")
        and state["status"] != PLANTED.get(state["benchmark"])
        for state in comparison["states"]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds prefix/, and gets demo/")
    parser.add_argument("--race", choices=SUITES, help="default: the most this machine can do")
    options = parser.parse_args()
    build = options.build.resolve()
    project = ScratchProject(build / "prefix", build / "demo")
    kind = options.race or what_this_machine_can_race(project.prefix)

    create_with_branch(project)
    arguments = [word for suite in SUITES[kind] for word in ("--suite", suite)]
    arguments += ["--full"] if kind == "gpu" else ["--budget", "45s"]
    print(f"\n{ANNOUNCEMENTS[kind]}")
    print("The branch makes 'transpose' much faster, and 'series' do 4% more work.")
    print(f"\n$ cd {project.repository}\n$ photofinish ab {' '.join(arguments)}", flush=True)
    comparison = project.race(*arguments)

    if not_found := missed(comparison):
        print(f"\nThe race missed the change to: {', '.join(not_found)}.")
        return 1
    others = unplanted_changes(comparison)
    print(f"\nBoth planted changes were found. Other states called changed: {others}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
