"""Runs project1 and the Storm model checker side by side on the exported model.

Usage: pip install stormpy; cargo build --release; python benches/storm.py

Prints a Markdown table. It needs GNU time for the memory figures, and takes about two minutes.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

PROJECT1 = str(Path(__file__).resolve().parent.parent / "target" / "release" / "project1")
SWEEP = "sweep --vary pikachu.hp=200..400:10 --vary blastoise.bite.damage=40..80:2"


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def measure(command: list[str], runs: int, threads: int | None = None) -> Run:
    """The fastest time of a whole process, with the memory and output of one more run."""
    env = os.environ | ({"RAYON_NUM_THREADS": str(threads)} if threads else {})
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=env)
        times.append(time.perf_counter() - start)
    timed = ["/usr/bin/time", "-f", "%M", *command]
    last = subprocess.run(timed, check=True, capture_output=True, text=True, env=env)
    return Run(min(times), int(last.stderr.split()[-1]) * 1024 / 1e6, last.stdout)


def fastest(runs: Iterable[Run]) -> Run:
    return min(runs, key=lambda run: run.seconds)


def ours(arguments: str, runs: int, threads: int | None = None) -> Run:
    return measure([PROJECT1, *arguments.split(), "--format", "json"], runs, threads)


def storm(arguments: str) -> Run:
    """Storm on the model of a battle. Its time leaves out starting Python and loading Storm."""
    with tempfile.TemporaryDirectory() as folder:
        model = str(Path(folder) / "battle.prism")
        subprocess.run([PROJECT1, "export", "prism", *arguments.split(), "-o", model], check=True)
        runs = [measure_storm(model) for _ in range(3)]
    return fastest(runs)


def measure_storm(model: str) -> Run:
    timed = ["/usr/bin/time", "-f", "%M", sys.executable, __file__, model]
    done = subprocess.run(timed, check=True, capture_output=True, text=True)
    output = done.stdout.splitlines()[-1]
    return Run(json.loads(output)["seconds"], int(done.stderr.split()[-1]) * 1024 / 1e6, output)


def check_with_storm(model: str) -> None:
    """Builds the model and checks the property that its first line names."""
    import stormpy  # type: ignore[import-not-found, import-untyped, unused-ignore]

    query = Path(model).read_text(encoding="utf-8").splitlines()[0].rpartition("Check: ")[2]
    start = time.perf_counter()
    program = stormpy.parse_prism_program(model)
    properties = stormpy.parse_properties(query, program)
    built = stormpy.build_model(program, properties)
    win = stormpy.model_checking(built, properties[0]).get_value(built.initial_states[0])
    print(json.dumps({"wins": [win], "seconds": time.perf_counter() - start}))


def win(run: Run) -> float:
    return float(json.loads(run.output)["wins"][0])


def row(job: str, run: Run, answer: str, ratio: str = "") -> None:
    cells = [job, f"{run.seconds:.3g} s", f"{run.megabytes:.0f} MB", answer, ratio]
    print(f"| {' | '.join(cells)} |", flush=True)


def compare(arguments: str, runs: int, peer: Run) -> Run:
    run = ours(arguments, runs)
    row(f"`{arguments}`", run, f"{win(run):.12f}", f"{peer.seconds / run.seconds:.0f}×")
    return run


def main() -> None:
    print("| Job | Time | Memory | Pikachu wins | Faster than Storm |\n|---|---|---|---|---|")
    uniform = storm("--max-pp 300")
    row("Storm, random play, PP capped at 300", uniform, f"{win(uniform):.12f}")
    odds = compare("odds", 101, uniform)
    compare("odds --hp 2730,3610", 11, uniform)

    # In turns, so that a slow spell of the machine falls on both.
    rounds = [[ours(SWEEP, 1, threads) for threads in (1, 2)] for _ in range(15)]
    alone, together = map(fastest, zip(*rounds, strict=True))
    gain = statistics.median(one.seconds / two.seconds for one, two in rounds)
    ratio = uniform.seconds / together.seconds
    row("21 × 21 `sweep`, one core", alone, "")
    row(f"21 × 21 `sweep`, two cores: {gain:.2f}× as fast", together, "", f"{ratio:.0f}×")

    optimal = storm("--max-pp 200 --play optimal,random")
    row("Storm, Pikachu optimal, PP capped at 200", optimal, f"{win(optimal):.12f}")
    best = compare("odds --play optimal,random", 21, optimal)

    # Storm's default iteration is good to about six digits.
    if abs(win(odds) - win(uniform)) > 1e-6 or abs(win(best) - win(optimal)) > 1e-6:
        sys.exit("Storm disagrees")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        check_with_storm(sys.argv[1])
    else:
        main()
