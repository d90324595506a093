"""Times `photofinish history` on 1,000 generated races of 1,000 states. Needs no GPU."""

import json
import os
import random
import subprocess
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from benchmarks.goals import measure_installed_program, report

RACES = STATES = 1000
COMMITS_BETWEEN_RACES = 30


def make_repository(folder: Path) -> list[str]:
    """The commits to race, oldest first."""
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    commits = "".join(
        f"commit refs/heads/main\ncommitter test <test@example.invalid> {n} +0000\ndata 0\n"
        for n in range(1, RACES * COMMITS_BETWEEN_RACES + 2)
    )
    subprocess.run(
        ["git", "fast-import", "--quiet"], input=commits.encode(), cwd=folder, check=True
    )
    listing = subprocess.check_output(["git", "rev-list", "--reverse", "main"], cwd=folder)
    return listing.decode().split()[::COMMITS_BETWEEN_RACES]


def write_races(folder: Path, commits: list[str]) -> None:
    chance = random.Random(1)
    times = [10 ** chance.uniform(-5, -2) for _ in range(STATES)]
    for night in range(RACES):
        states = []
        for n, before in enumerate(times):
            delta = chance.choice([0.05, -0.04]) if chance.random() < 0.003 else 0
            times[n] *= 1 + delta
            drift = chance.gauss(1, 0.005)
            states.append(
                {
                    "suite": "suite",
                    "benchmark": f"kernel_{n // 10}",
                    "axes": {"items": str(2 ** (12 + n % 10))},
                    "metric": "gpu_time",
                    "base": before * drift,
                    "target": times[n] * drift,
                    "delta": delta,
                    "interval": [delta - 0.002, delta + 0.002],
                    "threshold": 0.01,
                    "status": "slower" if delta > 0 else "faster" if delta < 0 else "same",
                }
            )
        race = {
            "schema": "photofinish.comparison/1",
            "verdict": "unchanged",
            "base": {"sha": commits[night]},
            "target": {"sha": commits[night + 1]},
            "hardware": {"gpu": {"name": "Generated GPU", "driver_version": "1.0"}},
            "started_at": f"{(datetime(2030, 1, 1) + timedelta(days=night)).isoformat()}Z",
            "states": states,
        }
        (folder / str(night)).mkdir(parents=True)
        (folder / f"{night}/comparison.json").write_text(json.dumps(race))


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def childrens_cpu_seconds() -> float:
    used = os.times()
    return used.children_user + used.children_system


class Cost(NamedTuple):
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s of CPU)"


def time_page(page: Path, profile: Path) -> bool:
    driver = import_module("tests.browser")
    if not driver.CHROMIUM:
        print("The page was NOT measured: there is no Chromium.")
        return True
    with driver.chromium(profile) as browser:

        def painted(action: Callable[[], object]) -> float:
            return seconds(action) + seconds(browser.wait_for_paint)

        wall = painted(lambda: browser.open(page))
        browser.call("Performance.enable")
        renderer = browser.call("Performance.getMetrics")["metrics"]
        opening = Cost(wall, next(one["value"] for one in renderer if one["name"] == "ProcessTime"))
        slowest = max(
            painted(lambda: browser.click("#next")),
            painted(lambda: browser.fill("#search", "kernel_77")),
            painted(lambda: browser.click("#row-3")),
        )
        works = "kernel_77" in browser.text("#name") and not browser.errors
    met = report("The page opens", str(opening), "under 5 s", opening.wall < 5 and works)
    return report("Paging, filtering, choosing", f"{slowest:.2f} s", "under 1 s", slowest < 1) & met


def measure(program: Path, folder: Path) -> bool:
    file, page, repository = folder / "history.sqlite", folder / "page.html", folder / "repository"
    write_races(folder / "races", make_repository(repository))

    def history(*arguments: str | Path) -> Cost:
        command = [program, "history", "--history", file, *arguments]
        cpu_before = childrens_cpu_seconds()
        wall = seconds(lambda: subprocess.check_output(command, cwd=repository))
        return Cost(wall, childrens_cpu_seconds() - cpu_before)

    print(f"Import: {history('--import', folder / 'races')}, {file.stat().st_size >> 20} MiB")
    print(f"Every state, as text: {history()}")
    print(f"Every state, as HTML: {history('-o', page)}, {page.stat().st_size >> 20} MiB")
    one = sorted(history("-b", "kernel_77", "-a", "items=4096") for _ in range(5))[2]
    met = report("One state's trend, the median of 5", str(one), "under 1 s", one.wall < 1)
    print(f"Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return time_page(page, folder / "profile") & met


if __name__ == "__main__":
    measure_installed_program(measure, __doc__)
