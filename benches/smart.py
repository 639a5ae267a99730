"""Measures how good learnt play is, and what tuning costs.

Usage: cargo build --release; python benches/smart.py [EFFORT [BOOK...]]

Prints Markdown tables. At the default effort each book takes about half a minute.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

PROJECT1 = os.environ.get("PROJECT1", "target/release/project1")
SOLVED = "ambush boss course cultist deck doubles goblins ogre party rivals troll".split()
TOO_LARGE = "armies bench dungeon melee necromancer".split()


def timed(line: str) -> tuple[Any, float]:
    start = time.perf_counter()
    ran = subprocess.run([PROJECT1, *line.split(), "--format", "json"], capture_output=True)
    return json.loads(ran.stdout), time.perf_counter() - start


def row(book: str, effort: str) -> str:
    odds = f"odds --battle data/books/{book}" + (" --encounters all" if book == "dungeon" else "")
    learn = f"{odds} --play smart,scripted --method simulate --effort {effort}"
    (scripted, _), (smart, seconds) = timed(odds), timed(learn)
    low, high = smart["interval"][0]
    cells = [
        f"`{book}`",
        f"{scripted['wins'][0]:.4f}",
        f"{smart['wins'][0]:.4f} ± {(high - low) / 2:.4f}",
    ]
    if book in SOLVED:
        best, _ = timed(f"{odds} --play optimal,scripted")
        least, own, most = (it["wins"][0] - it["wins"][1] for it in (scripted, smart, best))
        cells += [f"{best['wins'][0]:.4f}", f"{(own - least) / (most - least):.0%}"]
    else:
        cells += ["", ""]
    return f"| {' | '.join(cells)} | {seconds:.0f} s |"


def main() -> None:
    os.chdir(Path(__file__).resolve().parent.parent)
    effort, *books = sys.argv[1:] or ["5e10"]
    print("| Book | Script | Smart | Best play | Gap closed | Time |\n" + "|---" * 6 + "|")
    for book in books or SOLVED + TOO_LARGE:
        print(row(book, effort), flush=True)
    check = min(timed("check data/books/classes")[1] for _ in range(5))
    tuned, seconds = timed("tune data/books/classes")
    print(
        f"\ntune on classes: passed {tuned['passed']}, {len(tuned['changes'])} changes, "
        f"{tuned['fights']} fights, {seconds:.1f} s, {seconds / check:.0f} times `check`"
    )


if __name__ == "__main__":
    main()
