"""Runs the battletree package beside icepool, and beside the command.

Usage: pip install ./python icepool; cargo build --release; python benches/python_package.py

Prints a Markdown table, and fails if an answer differs or a call costs more than the command.
A book is loaded once, and each timed call compiles and solves it afresh. `PROJECT1` names
another build of the command.
"""

import functools
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import battletree
from icepool import Die, d  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parent.parent
COMMAND = os.environ.get("PROJECT1", ROOT / "target/release/project1")
AIM = 100

# icepool's types cannot say that a state may become a die of states.
State = Any


def solving(book: battletree.Book) -> Callable[[], float]:
    return lambda: book.odds().wins[0]


def strikes_in_icepool() -> float:
    """A state is both fighters' HP. Every strike costs someone some, so the fight soon ends."""

    def settled(ada: int, bruno: int) -> State:
        return (0, 1) if ada <= 0 else (1, 0) if bruno <= 0 else (ada, bruno)

    def by_ada(state: State, hits: bool) -> State:
        ada, bruno = state
        return state if 0 in state else settled(*((ada, bruno - 10) if hits else (ada - 2, bruno)))

    def by_bruno(state: State, hits: bool) -> State:
        ada, bruno = state
        return state if 0 in state else settled(*((ada - 6, bruno) if hits else (ada, bruno - 1)))

    fight: Any = Die([(48, 42)])
    while any(0 not in state for state in fight):
        fight = fight.map(by_ada, d(10) <= 7, repeat=5, star=False)
        fight = fight.map(by_bruno, d(5) <= 2, repeat=4, star=False)
    return float(fight.probability((1, 0)))


def duel() -> battletree.Book:
    hits = "roll = 20 or roll > 1 and roll + bonus >= foe.ac"
    attack = {"Roll": "d20", "Accuracy": hits}
    fighters = [
        {"Fighter": "Knight", "HP": 28, "AC": 18, "Bonus": 5},
        {"Fighter": "Ogre", "HP": 59, "AC": 11, "Bonus": 6},
    ]
    moves: list[dict[str, object]] = [
        {"Fighter": "Knight", "Move": "Sword", "Damage": "if(roll = 20, 2d8, 1d8) + 5", **attack},
        {"Move": "Potion", "When": "hp < 25%", "Uses": 1, "Prefer": 1, "Heal": "2d4+2"},
        {"Fighter": "Ogre", "Move": "Club", "Damage": "if(roll = 20, 4d8, 2d8) + 4", **attack},
    ]
    return battletree.from_tables(fighters, moves)


def duel_in_icepool() -> float:
    """A state is both fighters' HP and the potions left. Like the package, this stops once less
    than 1e-12 is undecided, which is quicker than icepool's `repeat="inf"`."""
    won, lost = (1, 0, 0), (0, 1, 0)

    def attack(bonus: int, ac: int, dice: int, plus: int) -> Any:
        def damage(roll: int) -> Any:
            hits = roll == 20 or (roll > 1 and roll + bonus >= ac)
            return (2 * dice if roll == 20 else dice) @ d(8) + plus if hits else 0

        return d(20).map(damage).simplify()

    sword, club, potion = attack(5, 11, 1, 5), attack(6, 18, 2, 4), 2 @ d(4) + 2

    @functools.cache
    def by_knight(knight: int, ogre: int, potions: int) -> State:
        if not knight or not ogre:
            return knight, ogre, potions
        if potions and knight < 7:
            return potion.map(lambda heal: (knight + heal, ogre, 0))
        return sword.map(lambda hit: (knight, ogre - hit, potions) if hit < ogre else won)

    @functools.cache
    def by_ogre(knight: int, ogre: int, potions: int) -> State:
        if not knight or not ogre:
            return knight, ogre, potions
        return club.map(lambda hit: (knight - hit, ogre, potions) if hit < knight else lost)

    fight: Any = Die([(28, 59, 1)])
    while 1 - fight.probability(won) - fight.probability(lost) > 1e-12:
        fight = fight.map(by_knight, star=True).map(by_ogre, star=True)
    return float(fight.probability(won))


def in_turns(ours: Callable[[], float], theirs: Callable[[], float], job: str) -> float:
    """Prints a row, and returns how many times faster ours is. They take turns, so that a slow
    spell of the machine falls on both."""
    times: tuple[list[float], list[float]] = [], []
    while len(times[0]) < 3 or (len(times[0]) < 51 and sum(map(sum, times)) < 5):
        answers = []
        for solve, own in zip((ours, theirs), times, strict=True):
            start = time.perf_counter()
            answers.append(solve())
            own.append(time.perf_counter() - start)
        if abs(answers[0] - answers[1]) > 1e-11:
            sys.exit(f"{job}: the answers differ: {answers}")
    here, there = (statistics.median(own) * 1e3 for own in times)
    figures = f"{answers[0]:.9f} | {here:.2f} ms | {there:.1f} ms | {there / here:.2f}×"
    print(f"| {job} | {figures} |", flush=True)
    return there / here


def against_the_command(path: str) -> float:
    def command() -> float:
        words = [COMMAND, "odds", "--battle", ROOT / path, "--format", "json"]
        ran = subprocess.run(words, check=True, capture_output=True)
        return float(json.loads(ran.stdout)["wins"][0])

    call = solving(battletree.load(ROOT / path))
    return in_turns(call, command, f"`{path}`, beside the command")


def main() -> None:
    print("| Job | Chance | battletree | The other | Ratio |\n|---|---|---|---|---|")
    strikes = battletree.load(ROOT / "data/books/strikes")
    ratios = [
        in_turns(solving(strikes), strikes_in_icepool, "`strikes`, beside icepool"),
        in_turns(solving(duel()), duel_in_icepool, "A d20 duel with a potion, beside icepool"),
    ]
    paths = ["data/siege/battle.toml", "data/books/strikes", "data/books/ogre", "data/books/rivals"]
    slowest = min(map(against_the_command, paths))
    print(f"\n{sum(ratio >= AIM for ratio in ratios)} of 2 fights meet the aim of {AIM}× icepool.")
    if slowest < 0.95:  # The rest is noise.
        sys.exit("A call cost more than the command.")


if __name__ == "__main__":
    main()
