"""Runs project1 on the books with parties, armies and decks, beside plain Python and icepool.

Usage: pip install icepool; cargo build --release; python benches/parties.py target/release/project1

Prints two Markdown tables in under a minute, and fails if an answer is wrong. project1 gets one
core, and its times are those of whole processes; Python's and icepool's leave out starting up.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from math import sqrt
from pathlib import Path

import icepool_parties
from plain_parties import FIGHTS

BOOKS = Path(__file__).resolve().parent.parent / "data" / "books"
PYTHON_FIGHTS = 5000
OUR_FIGHTS = 200_000


def ours(binary: str, book: str, options: str) -> float:
    command = [binary, "odds", "--battle", str(BOOKS / book), "--format", "json", *options.split()]
    env = os.environ | {"RAYON_NUM_THREADS": "1"}
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=env)
    return float(json.loads(done.stdout)["wins"][0])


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


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    binary = sys.argv[1]
    print("| Fights a second | project1 | Python | Ratio |\n|---|---|---|---|")
    for book in FIGHTS:
        against_python(binary, book)
    print("\n| Exact odds | project1 | icepool | Ratio |\n|---|---|---|---|")
    against_icepool(binary, "armies", icepool_parties.armies)
    against_icepool(binary, "volley", icepool_parties.volley)


if __name__ == "__main__":
    main()
