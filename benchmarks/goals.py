"""How every benchmark prints a figure."""


def report(figure: str, measured: str, goal: str, met: bool) -> bool:
    print(f"{'met ' if met else 'MISS'}  {figure}: {measured} (goal: {goal})", flush=True)
    return met
