"""Every question has the command's answer, typed as its annotations say."""

import itertools
import json
import pickle
import re
import types
import typing
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

import pytest

import battletree
from battletree import Book, results
from battletree._record import Record, attributes

Command = Callable[..., str]
SKIRMISH, AMBUSH, STRIKES = "data/books/skirmish", "data/books/ambush", "data/books/strikes"
SIEGE, GUILD, GOBLINS = "data/siege/battle.toml", "data/guild/roster.toml", "data/books/goblins"

QUESTIONS: list[tuple[str | None, str, Callable[[Book], results.Result]]] = [
    (None, "odds", lambda b: b.odds()),
    (None, "odds --within 16 --level 2", lambda b: b.odds(within=16, level=2)),
    (SIEGE, "odds --exact", lambda b: b.odds(exact=True)),
    (SIEGE, "odds --play optimal,random", lambda b: b.odds(play=("optimal", "scripted"))),
    (SKIRMISH, "odds --exact", lambda b: b.odds(exact=True)),
    (
        SKIRMISH,
        "odds --method simulate --runs 99 --seed 3",
        lambda b: b.odds(method="simulate", runs=99, seed=3),
    ),
    (
        STRIKES,
        "odds --set bruno.hp=50 --at turn=bruno",
        lambda b: b.set({"bruno.hp": 50.0}).at({"turn": "bruno"}).odds(),
    ),
    (SIEGE, "odds --first tower", lambda b: b.set({"rules.first": "tower"}).odds()),
    (SIEGE, "odds --refill when-forced", lambda b: b.set({"rules.refill": "when-forced"}).odds()),
    (STRIKES, "odds --fighters bruno,ada", lambda b: b.between("bruno", "ada").odds()),
    (SIEGE, "advise --within 5", lambda b: b.advise(within=5)),
    (
        AMBUSH,
        "advise --opponent optimal --for sentry",
        lambda b: b.advise(opponent="optimal", side="sentry"),
    ),
    (SKIRMISH, "strategy ghost --rules 2", lambda b: b.strategy("ghost", rules=2)),
    (SIEGE, "sweep --vary tower.hp=10..40:10", lambda b: b.sweep({"tower.hp": range(10, 45, 10)})),
    (
        SKIRMISH,
        "sweep --vary ghost.hp=9..10 --vary shaman.hp=8..12:4",
        lambda b: b.sweep({"ghost.hp": "9..10", "shaman.hp": [12, 8.0]}),
    ),
    (SIEGE, "balance --vary tower.hp --target 0.4", lambda b: b.balance("tower.hp", 0.4)),
    (
        STRIKES,
        "balance --vary bruno.hp=1..3 --for ada",
        lambda b: b.balance("bruno.hp", side="ada", values=range(1, 4)),
    ),
    (GUILD, "matrix", lambda b: b.matrix()),
    (SKIRMISH, "sensitivity", lambda b: b.sensitivity()),
    (SKIRMISH, "sensitivity --only ghost", lambda b: b.sensitivity("ghost")),
    (GOBLINS, "check", lambda b: b.check()),
    (None, "count 30", lambda b: b.count(30)),
    (SKIRMISH, "part3 ghost --details", lambda b: b.easiest_win("ghost")),
    (
        None,
        "part3 blastoise --tie first --details",
        lambda b: b.easiest_win("blastoise", tie="first"),
    ),
    (None, "tree 2 --merged", lambda b: b.tree(2, merged=True)),
    (SKIRMISH, "tree --path ghost", lambda b: b.tree(path="ghost")),
    ("data/books/armies", "part3 attackers --details", lambda b: b.easiest_win("attackers")),
    ("data/books/volley", "odds", lambda b: b.odds()),
    (
        "data/books/deck",
        "advise --at hero.hand=Slash,Guard --at worm.intent=Chomp",
        lambda b: b.at({"hero.hand": "Slash,Guard", "worm.intent": "Chomp"}).advise(),
    ),
    ("data/books/deck", "tree 1", lambda b: b.tree(1)),
    ("data/books/bench", "count 2", lambda b: b.count(2)),
    (
        "data/books/necromancer",
        "odds --method simulate --runs 99",
        lambda b: b.odds(method="simulate", runs=99),
    ),
    ("data/books/doubles", "advise", lambda b: b.advise()),
    ("data/books/deck", "odds --details", lambda b: b.odds(details=True)),
    (
        "data/books/dungeon",
        "odds --encounters Gate,Den --measure Left=Knight.hp --method simulate --runs 99",
        lambda b: b.through("Gate", "Den")
        .with_measure("Left", "Knight.hp")
        .odds(method="simulate", runs=99),
    ),
    (SKIRMISH, "advise --goal Ghost.hp", lambda b: b.with_goal("Ghost.hp").advise()),
    (
        SKIRMISH,
        "sweep --vary ghost.hp=9..10 --measure Left=Ghost.hp --by Left",
        lambda b: b.with_measure("Left", "Ghost.hp").by("Left").sweep({"ghost.hp": "9..10"}),
    ),
    (
        GOBLINS,
        "odds --play smart,scripted --method simulate --effort 1e7",
        lambda b: b.odds(play=("smart", "scripted"), method="simulate", effort=1e7),
    ),
    (
        GOBLINS,
        "advise --method simulate --effort 1e7",
        lambda b: b.advise(method="simulate", effort=1e7),
    ),
    (
        AMBUSH,
        "strategy sentry --opponent optimal",
        lambda b: b.strategy("sentry", opponent="optimal"),
    ),
    (GOBLINS, "tune --vary knight.hp=5..30:5", lambda b: b.tune({"knight.hp": range(5, 31, 5)})),
]


def assert_is(value: Any, hint: Any) -> None:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        if value is not None or type(None) not in parts:
            assert_is(value, next((part for part in parts if part is type(value)), parts[0]))
    elif origin is tuple:
        assert type(value) is tuple
        for item, part in zip(
            value, parts[:1] * len(value) if ... in parts else parts, strict=True
        ):
            assert_is(item, part)
    elif origin is Literal:
        assert value in parts
    elif origin is Mapping:
        for item in value.values():
            assert_is(item, parts[1])
    else:
        assert type(value) is hint
        if isinstance(value, Record):
            for name, part in attributes(hint).items():
                assert_is(getattr(value, name), part)


@pytest.mark.parametrize(("path", "line", "ask"), QUESTIONS, ids=[row[1] for row in QUESTIONS])
def test_an_answer_is_the_commands(
    command: Command, path: str | None, line: str, ask: Callable[[Book], results.Result]
) -> None:
    words = [*line.split(), *(["--battle", path] if path else [])]
    result = ask(pickle.loads(pickle.dumps(battletree.load(path))))
    assert result.to_dict() == json.loads(command(*words, "--format", "json"))
    assert result.render() == command(*words)
    assert_is(result, type(result))

    copy = pickle.loads(pickle.dumps(result))
    assert (copy, repr(copy)) == (result, repr(result))
    assert re.match("<table|<img", copy._repr_html_())
    if isinstance(result, results.Table):
        assert len(result.to_pandas()) == len(result._rows())


def test_the_reference_odds() -> None:
    assert battletree.load().odds().wins[0] == pytest.approx(0.187018943101, abs=1e-11)
    assert battletree.sample("strikes").odds().wins[0] == pytest.approx(0.998514614721, abs=1e-11)
    assert battletree.load(SKIRMISH).odds(exact=True).wins == (Fraction(27, 250), Fraction(1, 10))


def test_the_three_parts() -> None:
    book = battletree.load()
    first = next(book.layer(2))
    assert (first.hp, first.pp, first.probability) == ((243, 321), (90, 90), Fraction(1, 9))
    walk = book.walk(8, "bfs")
    assert_is(walk, results.Walk)
    assert (walk.nodes, walk.peak) == (225_396, 43_200)
    win = book.easiest_win("pikachu")
    assert (win.level, win.probability, win.sequences) == (15, Fraction(1, 16_200_000), 20_798_244)


@pytest.mark.parametrize(("path", "level"), [(None, 6), (GOBLINS, 2), (SKIRMISH, 9), (None, 0)])
def test_a_layer_is_the_commands(command: Command, path: str | None, level: int) -> None:
    words = ["part1", str(level), "--exact", "--format", "json"]
    book, battle = battletree.load(path), ["--battle", path] if path else []
    layer = book.layer(level)
    assert "<table" in layer._repr_html_()
    nodes = list(layer)
    assert [node.to_dict() for node in nodes] == json.loads(command(*words, *battle))["nodes"]
    assert list(layer) == []
    for node in nodes[:9]:
        assert_is(node, results.Node)
    assert book.layer(level, leaves=True, merged=True).to_pandas()["probability"].sum() == 1


def test_a_layer_is_lazy() -> None:
    # It has about 10^17 nodes.
    assert len(list(itertools.islice(battletree.load().layer(25), 5000))) == 5000


def test_numbers_past_pythons_limit_on_digits() -> None:
    moves = [{"Fighter": "Everyone", "Move": f"Wait {n}", "Damage": 0} for n in range(100)]
    book = battletree.from_tables([{"Fighter": name, "HP": 1} for name in "AB"], moves)
    count = book.count(2200)
    assert count.levels[-1].nodes == count.to_pandas()["nodes"].iloc[-1] == 100**2200
    assert "about 1.00000E+100" in count._repr_html_()


def test_diff(command: Command, tmp_path: Path) -> None:
    old = battletree.load(STRIKES)
    new = old.set({"bruno.hp": 90})
    new.save(tmp_path / "new.xlsx")
    diff = old.diff(new)
    assert_is(diff, results.Diff)
    assert (diff.cells[0].before, diff.cells[0].after) == ("42", "90")
    words = ["diff", STRIKES, str(tmp_path / "new.xlsx"), "--format", "json"]
    assert diff.to_dict() == json.loads(command(*words))
    assert diff.to_pandas()["change"][0] < 0


def test_verify(command: Command, tmp_path: Path) -> None:
    book = battletree.load()
    marks = book.verify(2, 8, {"ada": "Node count: 225396", "bo": "Node count: 7"})
    assert_is(marks, results.Marks)
    assert list(marks.to_pandas()["verdict"]) == ["right", "wrong"]
    (tmp_path / "layer.txt").write_text(command("part1", "2"))
    assert book.verify(1, 2, tmp_path).files[0].correct
    assert book.verify(3, "blastoise", {"cy": command("part3", "blastoise")}).files[0].correct


def test_exports_and_the_page(command: Command) -> None:
    book, battle = battletree.load(SIEGE), ["--battle", SIEGE]
    assert book.export("drn") == command("export", "drn", *battle)
    best = book.export("prism", play=("optimal", "random"))
    assert best == command("export", "prism", "--play", "optimal,random", *battle)
    words = ["report", "--depth", "2", "--play", "optimal,random", "-o", "-", "--battle", SKIRMISH]
    assert battletree.load(SKIRMISH).report(depth=2, play=("optimal", "random")) == command(*words)


def test_a_strategy_is_written_as_a_book(tmp_path: Path) -> None:
    moves = [{"Fighter": "Everyone", "Move": f"Hit {n}", "Damage": f"1d{n}"} for n in (2, 6)]
    book = battletree.from_tables([{"Fighter": name, "HP": 6} for name in "AB"], moves)
    found = book.strategy("b", output=tmp_path / "clever")
    assert_is(found, results.Strategy)
    assert list(found.to_pandas()["move"]) == ["Hit 6"]
    assert battletree.load(tmp_path / "clever").odds().wins[1] == pytest.approx(found.win)


def test_a_review_is_true_only_if_it_passed() -> None:
    book = battletree.from_tables(
        [{"Fighter": name, "HP": 6} for name in "AB"],
        [{"Fighter": "Everyone", "Move": "Hit", "Damage": "1d6"}],
        checks=[{"Check": "Going first helps", "Measure": "wins", "Min": 0.5}],
    )
    assert book.check()
    assert not book.set({"b.hp": 60}).check()


def test_a_sweep_takes_any_numbers() -> None:
    book = battletree.load(SIEGE)
    frame = book.sweep({"tower.hp": [70, 5, 11]}).to_pandas()
    assert list(frame["Tower.hp"]) == [5, 11, 70]
    assert list(frame["Tower_wins"]) == [
        book.set({"tower.hp": n}).odds().wins[1] for n in (5, 11, 70)
    ]


def test_every_command_has_a_method(command: Command) -> None:
    renamed = {"part1": "layer", "part2": "walk", "part3": "easiest_win", "init": "save"}
    names = set(re.findall(r"^  ([a-z]\w+)  ", command("--help"), re.M))
    assert "odds" in names
    for name in names - {"completions", "help", "import", "studio"}:
        assert callable(getattr(Book, renamed.get(name, name)))
