"""Times the large duels and the designer's commands, and measures how good `strategy` is.

Usage: cargo build --release; python benches/jobs.py

Prints three Markdown tables. It needs GNU time, and takes about three minutes.
"""

import json
import os
import subprocess
import time
from pathlib import Path

from storm import PROJECT1, measure, ours, win

OPTIMAL = "--play optimal,random"
DICE = "--battle data/dice50/battle.toml"

SIDES = {
    "cultist": "Rogue",
    "boss": "Hero",
    "ogre": "Knight",
    "troll": "Champion",
    "goblins": "Heroes",
    "party": "Heroes",
    "rivals": "Starfish",
    "ambush": "Stalker",
    "course": "Pikachu",
}


def large_duels() -> None:
    print("| `odds` with | Time | Memory | First side wins | Error |\n|---|---|---|---|---|")
    for options in [
        f"{DICE} {OPTIMAL}",
        f"{DICE} --play optimal,optimal",
        f"{DICE} --hp 5000,5000",
        f"--battle data/ferry/battle.toml --hp 120,150 {OPTIMAL}",
        f"--hp 2730,3610 {OPTIMAL}",
    ]:
        run = ours(f"odds {options}", 1)
        figures = f"{run.seconds:.2g} s | {run.megabytes:.0f} MB | {win(run):.9f}"
        print(f"| `{options}` | {figures} | {json.loads(run.output)['undecided']:.0e} |")
    for hp in (5000, 10_000, 20_000, 40_000):
        run = measure([PROJECT1, *f"part3 knight {DICE} --hp {hp},{hp}".split()], 3)
        print(f"part3 at {hp} HP: {run.seconds:.2g} s", flush=True)


def strategies() -> None:
    print("\n| Book | Side | Script | Rules | Best play | Gap closed | Rules used | Time |")
    print("|---" * 8 + "|")
    for book, side in SIDES.items():
        run = ours(f"strategy {side} --battle data/books/{book}", 1)
        found = json.loads(run.output)
        chances = " | ".join(f"{found[key]:.4f}" for key in ("scripted", "win", "optimal"))
        rest = f"{found['gap_closed']:.1%} | {len(found['rules'])} | {run.seconds:.2g} s"
        print(f"| `{book}` | {side} | {chances} | {rest} |", flush=True)


def sensitivity_against_odds(book: str) -> None:
    battle = f"--battle data/books/{book}"
    run = ours(f"sensitivity {battle}", 1)
    settings = [
        f"{one['parameter']}={value}"
        for one in json.loads(run.output)["parameters"]
        for value in one["values"]
    ]
    start = time.perf_counter()
    for setting in settings:
        command = [PROJECT1, "odds", *battle.split(), "--set", setting]
        subprocess.run(command, check=True, capture_output=True)
    ratio = run.seconds / (time.perf_counter() - start)
    print(f"| `{book}` | {run.seconds:.2g} s | {len(settings)} | {ratio:.2f}× |", flush=True)


def main() -> None:
    os.chdir(Path(__file__).resolve().parent.parent)
    large_duels()
    strategies()
    print("\n| `sensitivity` of | Time | `odds` calls | Share of their time |\n|---|---|---|---|")
    for book in ("ogre", "cultist", "troll"):
        sensitivity_against_odds(book)


if __name__ == "__main__":
    main()
