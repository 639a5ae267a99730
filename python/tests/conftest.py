"""The tests run against the installed wheel, and compare it with the command."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_checkout(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)


@pytest.fixture
def command() -> Callable[..., str]:
    """Gives what `project1` prints. `PROJECT1` says where it is."""
    binary = os.environ.get("PROJECT1", ROOT / "target/debug/project1")

    def run(*words: str) -> str:
        ran = subprocess.run([binary, *words], capture_output=True, encoding="utf-8")
        assert ran.returncode in (0, 1), ran.stderr
        return ran.stdout

    return run
