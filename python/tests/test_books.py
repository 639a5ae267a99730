"""Making books, and what is said of bad ones."""

import base64
import io
import pickle
import re
import shutil
from fractions import Fraction
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy
import pandas
import pytest

import battletree
from battletree import Book, BookError, BookWarning, NoAnswerError, TooLargeError

FIGHTERS = [{"Fighter": "Hero", "HP": 9}, {"Fighter": "Rat", "HP": 7}]


def duel(name: str = "Hero", **cells: object) -> Book:
    fighters = [{"Fighter": name, "HP": 9}, FIGHTERS[1]]
    moves = [{"Fighter": "Everyone", "Move": "Hit", "Damage": "1d6"} | cells]
    return battletree.from_tables(fighters, moves)


@pytest.mark.parametrize(
    "source",
    ["data/books/rivals", "data/siege", "crates/table/tests/books/rivals.xlsx", "data/pikachu.txt"],
)
def test_a_book_outlives_its_files(source: str, tmp_path: Path) -> None:
    path = Path(source)
    shutil.copytree(path if path.is_dir() else path.parent, tmp_path / "copy")
    name = {"siege": "battle.toml", "rivals": ""}.get(path.name, path.name)
    book = battletree.load(tmp_path / "copy" / name)
    expected = battletree.load(tmp_path / "copy" / name).odds()
    shutil.rmtree(tmp_path / "copy")
    copy = pickle.loads(pickle.dumps(book))
    assert (copy, hash(copy)) == (book, hash(book))
    assert book.odds() == copy.odds() == expected


def test_rules_override_a_battle_file(tmp_path: Path) -> None:
    file = shutil.copytree("data/siege", tmp_path / "copy") / "battle.toml"
    file.write_text('first = "Catapult"\nrefill = "when-forced"\n' + file.read_text())
    book = battletree.load(file).set({"rules.first": "tower", "rules.refill": "always"})
    assert "Tower moves first. Rules: refill always" in str(book.odds())


def test_nothing_can_be_changed() -> None:
    book = duel()
    odds = book.odds()
    assert book.set({"rat.hp": 70}).odds().wins[0] < odds.wins[0] == book.odds().wins[0]
    odds.to_dict()["wins"].clear()
    assert len(odds.to_dict()["wins"]) == 2
    for thing, name in [(book, "sides"), (book, "other"), (odds, "wins")]:
        with pytest.raises(AttributeError):
            setattr(thing, name, None)


def test_the_last_change_to_a_cell_counts() -> None:
    book = duel()
    assert book.set({"rat.hp": 3}).set({"rat.hp": 7}).odds() == book.odds()
    assert book.at({"rat.hp": 3}).at({"rat.hp": 5}).odds() == book.at({"rat.hp": 5}).odds()


@pytest.mark.parametrize("name", ["ogre", "rivals", "skirmish"])
@pytest.mark.parametrize("backend", [{}, {"dtype_backend": "numpy_nullable"}])
def test_frames_play_as_their_files_do(name: str, backend: Any) -> None:
    folder = Path("data/books", name)
    sheets = {file.stem: pandas.read_csv(file, **backend) for file in folder.glob("*.csv")}
    rules = sheets.pop("rules", pandas.DataFrame(columns=["Rule", "Value"]))
    book = battletree.from_tables(
        sheets.pop("fighters").set_index("Fighter"),
        sheets.pop("moves"),
        rules=dict(zip(rules["Rule"], rules["Value"], strict=True)),
        checks=sheets.pop("checks", None),
        grids=sheets,
    )
    assert book.odds(within=4) == battletree.load(folder).odds(within=4)


@pytest.mark.parametrize(
    ("value", "typed"),
    [
        (3.0, "3"),
        (numpy.float32(0.1), "0.1"),
        (0.1 + 0.2, "0.3"),
        (1e-5, "0.00001"),
        (1.234, "1234 / 1000"),
        (Fraction(2, 3), "2 / 3"),
        (numpy.int8(2), "2"),
        (True, "1"),
        (numpy.bool_(True), "1"),
        (float("nan"), "0"),
        (None, "0"),
        (pandas.NA, "0"),
    ],
)
def test_a_value_means_what_would_be_typed(value: Any, typed: str) -> None:
    def damage(book: Book) -> int:
        return 9 - next(book.layer(1)).hp[1]

    moves = [{"Fighter": "Everyone", "Move": "Hit", "Damage": f"if(power = {typed}, 3, 4)"}]
    fighters = [{"Fighter": name, "HP": 9.0, "Power": value} for name in "AB"]
    book = battletree.from_tables(fighters, moves)
    assert damage(book) == damage(book.set({"a.power": 77}).set({"a.power": value})) == 3


def test_grids_have_labelled_rows() -> None:
    chart = {"fire": {"fire": 1, "ice": 4}, "ice": {"fire": 2, "ice": 3}}
    fighters = [FIGHTERS[0] | {"Type": "fire"}, FIGHTERS[1] | {"Type": "ice"}]
    moves = [{"Fighter": "Everyone", "Move": "Hit", "Damage": "Chart(type, foe.type)"}]
    grids: list[Any] = [chart, pandas.DataFrame.from_dict(chart, orient="index")]
    for grid in grids:
        book = battletree.from_tables(fighters, moves, grids={"Chart": grid})
        assert next(book.layer(2)).hp == (7, 3)


@pytest.mark.parametrize("name", ["#1 Hero", 'Sir "A"; B', "=1+1", "Ünï 英雄", "sep=;"])
def test_a_name_survives(name: str) -> None:
    assert duel(name).sides == (name, "Rat")


def test_names_are_escaped_in_a_notebook() -> None:
    name = "<script>&$x$"
    book = duel(name, Move=name)
    shown: list[Any] = [book.odds(), book.advise(), book.easiest_win(name), book.layer(1)]
    for result in [*shown, book.balance(f"{name}.hp"), book.diff(book.set({f"{name}.hp": 3}))]:
        root = ElementTree.fromstring(result._repr_html_())
        assert root.find(".//script") is None and name in "".join(root.itertext())
    drawn: list[Any] = [book.sweep({"rat.hp": [1, 2]}), book.matrix(), book.tree(1)]
    for result in drawn:
        assert "<script" not in result._repr_html_()
        data = re.findall('base64,(.*)"', result._repr_html_())[0]
        root = ElementTree.parse(io.BytesIO(base64.b64decode(data))).getroot()
        assert name in "".join(root.itertext())


def test_a_simulation_says_that_it_is_one() -> None:
    odds = duel().odds(method="simulate", runs=1000)
    assert "simulated over 1,000 fights" in odds._repr_html_()
    assert odds.to_pandas()["method"][0] == "simulated"


def test_a_bad_book_names_sheet_cell_and_cure() -> None:
    with pytest.raises(BookError) as raised:
        duel(Damage="1d6 + strenght", Hits="(")
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert {(one.sheet, one.cell) for one in error.mistakes} == {
            ("Moves", "C2"),
            ("Moves", "D2"),
        }
        assert error.cure and error.cure in str(error) and error.cell == error.mistakes[0].cell


def test_a_fault_in_mid_fight_names_its_cell() -> None:
    book = duel(Damage="4 / (hp - 5)")
    with pytest.raises(BookError) as raised:
        book.odds()
    assert (raised.value.sheet, raised.value.cell) == ("Moves", "C2")
    with pytest.raises(BookError):
        list(book.layer(3))


def test_other_mistakes(tmp_path: Path) -> None:
    (tmp_path / "junk.xlsx").write_bytes(b"PK\x03\x04 and no more")
    for path in (tmp_path, tmp_path / "junk.xlsx", tmp_path / "missing.toml"):
        with pytest.raises(BookError):
            battletree.load(path)
    with pytest.raises(BookError, match="Hero"):
        duel().set({"hreo.hp": 3})
    with pytest.raises(BookError, match="between"):
        battletree.load("data/guild/roster.toml").odds()
    with pytest.raises(BookError):
        battletree.from_tables([], [])
    with pytest.raises(NoAnswerError, match="Rat can never win"):
        duel(Damage=9).easiest_win("rat")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda b: b.odds(witin=3), "witin"),
        (lambda b: b.odds(play="optimal"), "each side"),
        (lambda b: b.odds(play=("best", "random")), "best"),
        (lambda b: b.odds(within=-1), "within"),
        (lambda b: b.odds(tolerance=float("nan")), "tolerance"),
        (lambda b: b.layer(2.5), "level"),
        (lambda b: b.set({"rat.hp": [1]}), "rat.hp"),
        (lambda b: b.set({"rat.hp": float("inf")}), "infinite"),
        (lambda b: b.sweep({"rat.hp": range(5, 5)}), "empty"),
        (lambda b: b.sweep({"rat.hp": []}), "no values"),
        (lambda b: b.sweep({"rat.hp": ["1d6"]}), "1d6"),
        (lambda b: b.sweep({}), "one|two"),
        (lambda b: b.odds().render("svg"), "svg"),
        (lambda b: battletree.from_tables({"Fighter": ["A"]}, []), "each row"),  # type: ignore[dict-item]
    ],
)
def test_a_bad_argument_is_named(call: Any, words: str) -> None:
    with pytest.raises((TypeError, ValueError), match=words):
        call(duel())


def test_a_refused_size_says_what_to_do() -> None:
    with pytest.raises(TooLargeError, match=r"count\(30\).*force=True") as raised:
        battletree.load().walk(30)
    assert pickle.loads(pickle.dumps(raised.value)).limit == "nodes"
    with pytest.raises(TooLargeError, match="with_limits") as raised:
        battletree.load().with_limits(max_memory=1e3).walk(9)
    assert raised.value.limit == "memory" and not isinstance(raised.value, BookError)


def test_warnings_come_from_the_callers_line() -> None:
    with pytest.warns(BookWarning, match="Colour") as heard:
        book = duel(Colour="red")
        assert "Colour" in book.odds().warnings[0]
    assert {warning.filename for warning in heard} == {__file__}
    with pytest.warns(BookWarning, match="bounds"):
        odds = battletree.sample("ogre").with_limits(max_work=3e5).odds(method="exact")
    assert not odds.settled
