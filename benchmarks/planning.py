"""Times `photofinish ci` on 10,000 jobs and on 100,000 changed paths. Needs no GPU."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

from benchmarks.goals import measure_installed_program, report
from benchmarks.history import Cost, childrens_cpu_seconds, seconds

PROJECTS = [f"project{number}" for number in range(25)]


def write_matrix(file: Path, architectures: int) -> None:
    """200 jobs for each architecture, before an exclusion that matches none."""
    entry = {"jobs": "test", "cxx": ["gcc12", "gcc13"], "std": "all", "sm": [*range(architectures)]}
    matrix = {
        "workflows": {"pull_request": [entry], "exclude": [{"cxx": "gcc12", "std": 23}]},
        "all_stds": [17, 20],
        "ctk_versions": {"13.0": {}},
        "host_compilers": {"gcc": {"name": "GCC", "versions": {"12": {}, "13": {}}}},
        "gpus": {"h100": {}},
        "jobs": {"build": {}, "test": {"gpu": True, "needs": "build"}},
        "projects": {name: {} for name in PROJECTS},
    }
    file.write_text(json.dumps(matrix))


def write_jobs(folder: Path) -> None:
    chance = random.Random(1)
    jobs = []
    for job in json.loads((folder / "plan.json").read_text())["jobs"]:
        ended = f"2030-01-31T12:{chance.randrange(1, 60):02}:00Z"
        times = {"started_at": "2030-01-31T12:00:00Z", "completed_at": ended}
        conclusion = "failure" if chance.random() < 0.01 else "success"
        steps = [{"name": f"Step {number}", **times} for number in range(8)]
        jobs.append({"name": job["full_name"], "conclusion": conclusion, "steps": steps, **times})
    (folder / "jobs.json").write_text(json.dumps({"jobs": jobs}))


def write_change(folder: Path) -> None:
    """With 80 patterns."""
    projects = {
        name: {
            "matrix_project": name,
            "include_regexes": [f"{name}/", rf"cmake/{name}\.cmake$"],
            "lite_dependencies": PROJECTS[:number],
        }
        for number, name in enumerate(PROJECTS)
    }
    ignored = [r".+\.md$", *(rf"\.github/workflows/other{number}.*\.yml" for number in range(29))]
    file = {"projects": projects, "ignore_regexes": ignored}
    (folder / "projects.yaml").write_text(json.dumps(file))
    paths = (f"{PROJECTS[n % 20]}/include/detail/part{n % 97}/file{n}.cuh" for n in range(100_000))
    (folder / "paths").write_text("\n".join(paths))


def measure(program: Path, folder: Path) -> bool:
    def timed(figure: str, arguments: str, code: int = 0) -> bool:
        def once() -> None:
            done = subprocess.run(
                [program, "ci", *arguments.split()], cwd=folder, capture_output=True
            )
            if done.returncode != code:
                sys.exit(f"{figure}: exit status {done.returncode}: {done.stderr.decode()}")

        def cost() -> Cost:
            before = childrens_cpu_seconds()
            return Cost(seconds(once), childrens_cpu_seconds() - before)

        median = sorted(cost() for _ in range(5))[2]
        return report(figure, str(median), "under 2 s", median.wall < 2)

    write_matrix(folder / "matrix.yaml", architectures=50)
    write_matrix(folder / "huge.yaml", architectures=5000)
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    (folder / "bomb.yaml").write_text("a0: &a0 x\n" + "".join(levels))
    write_change(folder)
    met = [timed("matrix, 10,000 jobs", "matrix matrix.yaml --plan plan.json")]
    write_jobs(folder)
    met += [
        timed("summary, 10,000 jobs", "summary plan.json --jobs jobs.json --format markdown", 1),
        timed(
            "changes, 100,000 paths", "changes --paths paths --projects projects.yaml --format json"
        ),
        timed("Refusing 1,000,000 jobs", "matrix huge.yaml", 2),
        timed("Refusing an alias bomb", "matrix bomb.yaml", 2),
    ]
    print(f"Medians of 5. Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return all(met)


if __name__ == "__main__":
    measure_installed_program(measure, __doc__)
