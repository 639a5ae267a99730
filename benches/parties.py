"""Runs project1 on the books with parties, armies and decks, beside plain Python and icepool.

Usage: pip install icepool; cargo build --release; python benches/parties.py target/release/project1

Prints three Markdown tables in a minute or two, and fails if an answer is wrong. project1 gets all
the cores, or as many as RAYON_NUM_THREADS says. Its times are those of whole processes; Python's
and icepool's leave out starting up.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from math import sqrt
from pathlib import Path
from statistics import fmean

import icepool_parties
from plain_dungeon import FIGURES, Day
from plain_parties import FIGHTS

BOOKS = Path(__file__).resolve().parent.parent / "data" / "books"
PYTHON_FIGHTS = 5000
OUR_FIGHTS = 2_000_000
OUR_DAYS = 500_000


def odds(binary: str, book: Path, options: str) -> str:
    command = [binary, "odds", "--battle", str(book), *options.split()]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.decode()


def ours(binary: str, book: str, options: str) -> float:
    return float(json.loads(odds(binary, BOOKS / book, f"--format json {options}"))["wins"][0])


def share_won(fight: Callable[[], bool]) -> float:
    return sum(fight() for _ in range(PYTHON_FIGHTS)) / PYTHON_FIGHTS


def seconds(job: Callable[[], float], book: str, within: float) -> float:
    """The time of one run, whose answer must be this near the book's true chance."""
    start = time.perf_counter()
    answer, truth = job(), FIGHTS[book][1]
    if abs(answer - truth) > within:
        sys.exit(f"{book}: {job} gives {answer} for {truth}")
    return time.perf_counter() - start


def noise(fights: int) -> float:
    """Four standard deviations at most, and the noise of the true chances that are simulated."""
    return 2 / sqrt(fights) + 0.0022


def against_python(binary: str, book: str) -> None:
    simulate = partial(ours, binary, book, f"--method simulate --runs {OUR_FIGHTS}")
    plain = partial(share_won, FIGHTS[book][0])
    # In turns, so that a slow spell of the machine falls on both.
    pairs = [
        (seconds(simulate, book, noise(OUR_FIGHTS)), seconds(plain, book, noise(PYTHON_FIGHTS)))
        for _ in range(2)
    ]
    here = OUR_FIGHTS / min(pair[0] for pair in pairs)
    there = PYTHON_FIGHTS / min(pair[1] for pair in pairs)
    print(f"| `{book}` | {here:,.0f} | {there:,.0f} | {here / there:.0f}× |", flush=True)


def against_icepool(binary: str, book: str, peer: Callable[[], float]) -> None:
    solve = partial(ours, binary, book, "--method exact")
    pairs = [(seconds(solve, book, 1e-11), seconds(peer, book, 1e-11)) for _ in range(2)]
    here, there = (min(times) * 1e3 for times in zip(*pairs, strict=True))
    print(f"| `{book}` | {here:.1f} ms | {there:.0f} ms | {there / here:.1f}× |", flush=True)


def check_days(player: str, days: int, means: dict[str, float]) -> None:
    for name, mean in means.items():
        truth, deviation = FIGURES[name]
        # The second term is the noise and the rounding of the true figures.
        if abs(mean - truth) > deviation * (4 / sqrt(days) + 0.01):
            sys.exit(f"dungeon: {player} gives {mean} for {truth} as {name}")


def our_days(binary: str, book: Path, options: str) -> str:
    return odds(binary, book, f"--encounters all --method simulate --runs {OUR_DAYS} {options}")


def our_figures(binary: str) -> dict[str, float]:
    found = json.loads(our_days(binary, BOOKS / "dungeon", "--format json"))
    return {
        "Won": found["wins"][0],
        "Rounds": found["mean_rounds"],
        "Den won": found["encounters"][1]["won"],
        "Fireball": next(it["damage"] for it in found["moves"] if it["move"] == "Fireball"),
    } | {measure["name"]: measure["mean"] for measure in found["measures"]}


def our_pace(binary: str, book: Path, options: str) -> float:
    """Days a second. It asks for text, since JSON always has the breakdown."""
    start = time.perf_counter()
    text = our_days(binary, book, f"--decimals 4 {options}")
    pace = OUR_DAYS / (time.perf_counter() - start)
    check_days("project1", OUR_DAYS, {"Won": float(text.split("Party wins")[1].split()[0])})
    return pace


def python_pace() -> float:
    start = time.perf_counter()
    days = [Day().figures() for _ in range(PYTHON_FIGHTS)]
    pace = len(days) / (time.perf_counter() - start)
    check_days("Python", len(days), {name: fmean(day[name] for day in days) for name in FIGURES})
    return pace


def days_against_python(binary: str) -> None:
    check_days("project1", OUR_DAYS, our_figures(binary))
    with tempfile.TemporaryDirectory() as folder:
        book, unmeasured = BOOKS / "dungeon", Path(folder) / "dungeon"
        shutil.copytree(book, unmeasured, ignore=shutil.ignore_patterns("measures.csv"))
        jobs: dict[str, Callable[[], float]] = {
            "Without its Measures": partial(our_pace, binary, unmeasured, ""),
            "With them": partial(our_pace, binary, book, ""),
            "With them and `--details`": partial(our_pace, binary, book, "--details"),
        }
        turns = [[job() for job in (python_pace, *jobs.values())] for _ in range(2)]
    there, *paces = (max(tries) for tries in zip(*turns, strict=True))
    for name, here in zip(jobs, paces, strict=True):
        ratios = f"{here / there:.0f}× | {paces[0] / here:.2f}×"
        print(f"| {name} | {here:,.0f} | {there:,.0f} | {ratios} |", flush=True)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary = sys.argv[1]
    print("| Fights a second | project1 | Python | Ratio |\n|---|---|---|---|")
    for book in FIGHTS:
        against_python(binary, book)
    print("\n| Days of `dungeon` a second | project1 | Python | Ratio | Time beside the first |")
    print("|---|---|---|---|---|")
    days_against_python(binary)
    print("\n| Exact odds | project1 | icepool | Ratio |\n|---|---|---|---|")
    against_icepool(binary, "armies", icepool_parties.armies)
    against_icepool(binary, "volley", icepool_parties.volley)


if __name__ == "__main__":
    main()
