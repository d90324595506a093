"""Turns races' samples into the recordings that the statistical tests resample."""

import json
from pathlib import Path

ROUNDS_OF_EVERY_STATE = 8

Blocks = list[list[float]]
Round = dict[str, dict[str, list[Blocks]]]


def microseconds_by_state(samples_file: Path) -> dict[str, list[Blocks]]:
    return {
        f"{state['benchmark']}/{int(state['axes']['items']).bit_length() - 1}": [
            [[round(seconds * 1e6, 3) for seconds in block] for block in blocks]
            for blocks in state["rounds"]
        ]
        for state in json.loads(samples_file.read_text())["states"]
    }


def record_rounds(race_folders: list[Path], suite: str) -> list[Round]:
    """Base leads in the even rounds. `samples[state][side][block]` is in µs; side 0 is base.

    Later rounds are left out: only suspects get them, so they would bias the recording.
    """
    rounds: list[Round] = []
    for folder in race_folders:
        base = microseconds_by_state(folder / "main" / f"{suite}.json")
        target = microseconds_by_state(folder / "target" / f"{suite}.json")
        rounds += [
            {"samples": {state: [base[state][index], target[state][index]] for state in base}}
            for index in range(ROUNDS_OF_EVERY_STATE)
        ]
    return rounds
