"""Has the Storm model checker solve exported models, and compares its answers with project1's.

Usage: pip install stormpy; python tests/storm/check_exports.py PATH_TO_PROJECT1
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import stormpy  # type: ignore[import-not-found, import-untyped, unused-ignore]

DATA = Path(__file__).resolve().parents[2] / "data"

FERRY = f"--battle {DATA}/ferry/battle.toml --hp 25,30 --max-pp 12"
CASES = [
    ("prism", FERRY),
    ("prism", f"{FERRY} --play optimal,random"),
    ("drn", FERRY),
    ("drn", f"--battle {DATA}/books/ogre --hp 14,25"),
    ("drn", f"--battle {DATA}/books/ogre --hp 14,25 --play optimal,random"),
    ("drn", f"--battle {DATA}/books/party --hp 12,10,20"),
    ("drn", f"--battle {DATA}/books/skirmish"),
    ("drn", f"--battle {DATA}/books/rivals"),
]


def project1(line: str) -> str:
    command = [sys.argv[1], *line.split()]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def storm(language: str, text: str, queries: list[str]) -> list[float]:
    """Storm's answers, found by a method whose error is bounded."""
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(text)
        file.flush()
        if language == "prism":
            program = stormpy.parse_prism_program(file.name)
            properties = stormpy.parse_properties(";".join(queries), program)
            model = stormpy.build_model(program, properties)
        else:
            properties = stormpy.parse_properties(";".join(queries))
            model = stormpy.build_model_from_drn(file.name)
    environment = stormpy.Environment()
    environment.solver().force_soundness = True
    results = [stormpy.model_checking(model, one, environment=environment) for one in properties]
    return [float(result.get_value(model.initial_states[0])) for result in results]


def main() -> None:
    failed = 0
    for language, options in CASES:
        model = project1(f"export {language} {options}")
        odds = json.loads(project1(f"odds --format json {options}"))
        expected = {model.splitlines()[0].rpartition("Check: ")[2]: odds["wins"][0]}
        if language == "drn" and "optimal" not in options:
            expected['R{"levels"}=? [C]'] = odds["mean_levels"]
        answers = storm(language, model, list(expected))
        for (query, ours), theirs in zip(expected.items(), answers, strict=True):
            agrees = abs(ours - theirs) <= 2e-6 * ours
            failed += not agrees
            print("ok" if agrees else "FAILED", language, options, query, ours, theirs)
    sys.exit(failed)


if __name__ == "__main__":
    main()
