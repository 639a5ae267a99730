"""Runs project1 on books beside the Storm model checker, which gets models written by hand.

Usage: pip install stormpy; cargo build --release; python benches/books.py [BOOK...]

Prints a Markdown table. It needs GNU time, and for `boss`, 7 GB of memory and two minutes.
"""

import statistics
import subprocess
import sys
from pathlib import Path

from storm import Run, ours, win

HERE = Path(__file__).resolve().parent
BOOKS = HERE.parent / "data" / "books"


def storm(book: str, *play: str) -> tuple[Run, float]:
    """Storm's run and its answer. Its time leaves out starting Python and loading Storm."""
    script = [sys.executable, str(HERE / "storm_models.py"), book, *play]
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *script], check=True, capture_output=True, text=True
    )
    chance, _, seconds = done.stdout.splitlines()[-1].split()
    return Run(float(seconds), int(done.stderr.split()[-1]) * 1024 / 1e6, ""), float(chance)


def row(job: str, run: Run, beside: str) -> None:
    figures = f"{run.seconds:.3g} s | {run.megabytes:.0f} MB | {win(run):.9f}"
    print(f"| {job} | {figures} | {beside} |", flush=True)


def against_storm(book: str, job: str, options: str, *play: str) -> Run:
    (peer, chance), run = storm(book, *play), ours(f"odds --battle {BOOKS / book} {options}", 7)
    # Storm's default iteration is good to about six digits.
    if abs(win(run) - chance) > 2e-6:
        sys.exit(f"Storm disagrees on {book}: {chance} against {win(run)}")
    ratios = f"{peer.seconds / run.seconds:.0f}× faster, in {run.megabytes / peer.megabytes:.0%}"
    row(job, run, f"Storm {peer.seconds:.3g} s, {peer.megabytes:.0f} MB: {ratios} of the memory")
    return run


def against_start_up(book: str) -> None:
    # In turns, so that a slow spell of the machine falls on both.
    pairs = [(ours(f"odds --battle {BOOKS / book}", 5), ours("part1 2", 5)) for _ in range(21)]
    ratio = statistics.median(odds.seconds / part1.seconds for odds, part1 in pairs)
    row(
        f"`{book}`",
        min((odds for odds, _ in pairs), key=lambda run: run.seconds),
        f"{ratio:.2f}× the time of `part1 2`",
    )


def main() -> None:
    print("| Odds of | Time | Memory | First side wins | Beside |\n|---|---|---|---|---|")
    for book in sys.argv[1:] or ["strikes", "troll", "party", "boss"]:
        if book == "strikes":
            against_start_up(book)
        else:
            against_storm(book, f"`{book}`", "")


if __name__ == "__main__":
    main()
