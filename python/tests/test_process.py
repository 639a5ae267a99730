"""Threads, signals and other processes. Nothing is timed: the long jobs would take hours."""

import multiprocessing
import signal
import subprocess
import sys

import pytest

import battletree

PATIENCE = 300

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and fork")

# The thread can go on printing only if the work has let go of the GIL. After the interrupt, the
# process comes to rest only if the work has really stopped.
INTERRUPTED = """
import battletree, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
melee = battletree.sample("melee").with_limits(max_work=1e18)
threading.Timer(0.5, print, ["working"]).start()
try:
    {call}
except KeyboardInterrupt:
    used = -1
    while time.process_time() - used > 0.005:
        used = time.process_time()
        time.sleep(0.5)
    print(battletree.load().count(2).levels[2].nodes)
"""


@on_unix
@pytest.mark.parametrize(
    "call",
    [
        "melee.odds(method='simulate', runs=10**15)",
        "melee.odds(method='exact')",
        "battletree.sample('boss').sweep({'dragon.hp': range(1000, 50000)})",
        "battletree.load().walk(22, force=True)",
        "next(melee.layer(40, merged=True))",
    ],
)
def test_long_work_releases_the_gil_and_stops_on_ctrl_c(call: str) -> None:
    words = [sys.executable, "-u", "-c", INTERRUPTED.format(call=call)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout and child.stdout.readline() == "working\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=PATIENCE)[0] == "15\n"
        finally:
            child.kill()


def sweep(book: battletree.Book) -> battletree.results.Sweep:
    return book.sweep({"bruno.hp": range(40, 44)})


@on_unix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_books_and_answers_cross_processes(start: str) -> None:
    book = battletree.sample("strikes")
    # This starts the engine's threads, which a fork does not copy.
    expected = sweep(book)
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert pool.apply_async(sweep, [book]).get(PATIENCE) == expected


def test_pandas_is_optional() -> None:
    script = """
import sys
sys.modules["pandas"] = sys.modules["numpy"] = None
import battletree
fighters = [{"Fighter": name, "HP": 3.0} for name in "AB"]
moves = [{"Fighter": "Everyone", "Move": "Hit", "Damage": 3}]
odds = battletree.from_tables(fighters, moves).odds()
assert odds.wins == (1, 0) and odds._repr_html_()
odds.to_pandas()
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "ImportError: to_pandas() needs pandas" in ran.stderr
