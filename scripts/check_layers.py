"""Fails on an include that goes against the layers in docs/architecture.md."""

import re
import sys
from pathlib import Path

# Uses are transitive. "cuda" is the toolkit's headers; "nvbench" and "photofinish" are ours.
USES = {
    "cuda": [],
    "nvbench": ["cuda"],
    "photofinish": ["cuda"],
    "string_search": ["photofinish"],
    "support": [],
    "stats": ["support"],
    "results": ["support"],
    "protocol": ["results"],
    "nvml": ["results"],
    "device": ["results", "cuda"],
    "harness": ["device", "nvbench", "nvml", "protocol", "stats"],
    "formats": ["results", "stats"],
    "compare": ["results", "stats"],
    "report": ["compare"],
    "repo": ["support"],
    "workspace": ["repo"],
    "audit": ["workspace"],
    "suites": ["protocol", "formats"],
    "race": ["suites", "compare", "nvml"],
    "dispatch": ["results"],
    "ab": ["audit", "dispatch", "race", "report"],
    "bisect": ["ab"],
    "tune": ["formats"],
    "tuner": ["audit", "dispatch", "race", "store", "tune"],
    "setup": ["audit", "race"],
    "saved": ["formats", "report"],
    "store": ["repo", "saved"],
    "transfer": ["device", "photofinish", "stats"],
    "review": ["ab"],
    "ci": ["repo", "saved"],
    "cli": ["ab", "bisect", "ci", "review", "saved", "setup", "store", "tuner"],
}
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)


def reachable(layer: str) -> set[str]:
    return {layer}.union(*map(reachable, USES[layer]))


def layer_of(header: str) -> str:
    if header.startswith(("cuda", "cupti", "nvtx")):
        return "cuda"
    return header.split("/")[0] if "/" in header else "standard library"


def violations(root: Path) -> list[str]:
    found = []
    for path in sorted(
        path
        for top in ("src", "include", "kernels", "transfer")
        for path in root.glob(f"{top}/*/**/*")
    ):
        if path.suffix not in (".cpp", ".hpp", ".cu", ".cuh"):
            continue
        name = path.relative_to(root)
        layer = "transfer" if name.parts[0] == "transfer" else name.parts[1]
        if layer not in USES:
            found.append(f"{name}: '{layer}' is not among the layers")
            continue
        for header in INCLUDE.findall(path.read_text()):
            used = layer_of(header)
            if used == ".." or (used in USES and used not in reachable(layer)):
                found.append(f"{name}: {layer} may not include {header}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(__file__).resolve().parent.parent)) or 0)
