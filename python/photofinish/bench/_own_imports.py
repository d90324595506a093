"""A side of a race must import its own copy of the project, or both would time the same code."""

import os
import subprocess
import sys
from pathlib import Path


def _top_packages(source: Path) -> list[Path]:
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "-co", "--exclude-standard", "*/__init__.py"], cwd=source
    )
    packages = {Path(os.fsdecode(name)).parent for name in listing.split(b"\0") if name}
    return sorted(package for package in packages if package.parent not in packages)


def foreign_import() -> str | None:
    """What is wrong, if anything."""
    source, build = (os.environ.get(f"PHOTOFINISH_SIDE_{name}") for name in ("SOURCE", "BUILD"))
    if not source or not build:
        return None
    for package in _top_packages(Path(source)):
        file = getattr(sys.modules.get(package.name), "__file__", None)
        if file and not any(
            Path(file).resolve().is_relative_to(Path(own).resolve()) for own in (source, build)
        ):
            return (
                f"it imports {package.name} from {Path(file).parent} in place of its own, so the "
                "race would not measure its code. Give the suite "
                f'env = {{ PYTHONPATH = "{"{source}" / package.parent}" }}'
            )
    return None
