"""Runs project1 on books beside the Storm model checker, which gets models written by hand.

Usage: pip install stormpy; cargo build --release; python benches/books.py [BOOK...]

Prints a Markdown table. It needs GNU time, and for `boss`, 7 GB of memory and five minutes.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from plain_melee import heroes_win
from storm import Run, ours, win

HERE = Path(__file__).resolve().parent
BOOKS = HERE.parent / "data" / "books"
OPTIMAL = "--play optimal,random"
OTHER_HP = {"troll": "120,130", "party": "36,30,80", "boss": "250,700"}


def storm(book: str, *arguments: str) -> tuple[Run, float]:
    """Storm's run and its answer. Its time leaves out starting Python and loading Storm."""
    script = [sys.executable, str(HERE / "storm_models.py"), book, *arguments]
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *script], check=True, capture_output=True, text=True
    )
    chance, _, seconds = done.stdout.splitlines()[-1].split()
    return Run(float(seconds), int(done.stderr.split()[-1]) * 1024 / 1e6, ""), float(chance)


def row(job: str, run: Run, beside: str) -> None:
    figures = f"{run.seconds:.3g} s | {run.megabytes:.0f} MB | {win(run):.9f}"
    print(f"| {job} | {figures} | {beside} |", flush=True)


def against_storm(book: str, play: str = "random", hp: str = "") -> None:
    options = f"--play {play},random" + (f" --hp {hp}" if hp else "")
    job = f"`{book}`" + (f" at {hp} HP" if hp else "") + (", optimal" if play == "optimal" else "")
    peer, chance = storm(book, play, *filter(None, hp.split(",")))
    run = ours(f"odds --battle {BOOKS / book} {options}", 7)
    # Storm's default iteration is good to about six digits.
    if abs(win(run) - chance) > 2e-6:
        sys.exit(f"Storm disagrees on {book}: {chance} against {win(run)}")
    ratios = f"{peer.seconds / run.seconds:.0f}× faster, in {run.megabytes / peer.megabytes:.0%}"
    row(job, run, f"Storm {peer.seconds:.3g} s, {peer.megabytes:.0f} MB: {ratios} of the memory")


def against_start_up(book: str) -> None:
    # In turns, so that a slow spell of the machine falls on both.
    pairs = [(ours(f"odds --battle {BOOKS / book}", 5), ours("part1 2", 5)) for _ in range(21)]
    ratio = statistics.median(odds.seconds / part1.seconds for odds, part1 in pairs)
    row(
        f"`{book}`",
        min((odds for odds, _ in pairs), key=lambda run: run.seconds),
        f"{ratio:.2f}× the time of `part1 2`",
    )


def against_scripted(book: str) -> None:
    line = f"odds --battle {BOOKS / book}"
    scripted, best = ours(line, 3), ours(f"{line} {OPTIMAL}", 3)
    row(f"`{book}`, optimal", best, f"{best.seconds / scripted.seconds:.1f}× its scripted time")


def against_python() -> None:
    fights, start = 20_000, time.perf_counter()
    share = sum(heroes_win() for _ in range(fights)) / fights
    pace = fights / (time.perf_counter() - start)
    line = f"odds --battle {BOOKS / 'melee'}"
    auto, run = ours(line, 5), ours(f"{line} --method simulate", 5)
    if abs(win(run) - share) > 0.012:
        sys.exit(f"Python disagrees on melee: {share} against {win(run)}")
    ratio = json.loads(run.output)["runs"] / run.seconds / pace
    row("`melee`, simulated", run, f"Python {pace:,.0f} fights a second: {ratio:.0f}× as many")
    row("`melee`, `auto`", auto, f"{auto.seconds / run.seconds:.2f}× the time of `simulate`")


def main() -> None:
    print("| Odds of | Time | Memory | First side wins | Beside |\n|---|---|---|---|---|")
    for book in sys.argv[1:] or ["strikes", "troll", "party", "boss", "melee"]:
        if book == "strikes":
            against_start_up(book)
        elif book == "melee":
            against_python()
        elif book == "boss":
            against_storm(book)
            against_storm(book, hp=OTHER_HP[book])
            # Storm does not finish this one in minutes.
            against_scripted(book)
        else:
            for hp in ("", OTHER_HP[book]):
                for play in ("random", "optimal"):
                    against_storm(book, play, hp)


if __name__ == "__main__":
    main()
