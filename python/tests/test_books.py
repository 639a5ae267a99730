"""Making books, and what is said of bad ones."""

import base64
import decimal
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


def damage_by(grid: Any, column: str) -> int:
    """What the grid has in this column at level 2."""
    fighters = [{"Fighter": name, "HP": 99, "Level": 2} for name in "AB"]
    moves = [{"Fighter": "Everyone", "Move": "Hit", "Damage": f"Chart(level, {column})"}]
    return 99 - next(battletree.from_tables(fighters, moves, grids={"Chart": grid}).layer(1)).hp[1]


@pytest.mark.parametrize("index", [range(1, 4), [1, 2, 3], numpy.arange(1, 4, dtype="int8")])
def test_labels_in_an_index_count_whatever_its_class(index: Any) -> None:
    by_number = pandas.DataFrame([[3, 10], [1, 20], [2, 30]], index=index, columns=[1, 2])
    by_word = by_number.set_axis(["Fire", "Ice"], axis="columns")
    assert damage_by(by_number, "2") == damage_by(by_word.rename_axis("row"), '"Ice"') == 20
    assert damage_by(by_word, '"Fire"') == 1
    with pytest.raises(ValueError, match="by its index or by its column 'Fire'"):
        damage_by(by_word, '"Ice"')


def test_labels_in_a_column_count_however_the_rows_were_moved() -> None:
    by_word = pandas.DataFrame({"Level": [1, 2, 3], "Fire": [10, 20, 30], "Ice": [4, 5, 6]})
    for frame in (
        by_word,
        by_word.set_axis([0, 1, 2]),
        by_word.sort_values("Ice", ascending=False),
    ):
        assert damage_by(frame, '"Fire"') == 20
    by_number = by_word.set_axis(["Level", "1", "2"], axis="columns")
    assert damage_by(by_number[by_number["Level"] != 1], "2") == 5


def test_floats_ignore_the_decimal_context() -> None:
    with decimal.localcontext(decimal.Context(2, decimal.ROUND_UP, traps=[decimal.Inexact])):
        book = duel(Damage=1.0, Accuracy=33.125)
    assert book.odds() == duel(Damage=1, Accuracy="33.125%").odds()


def test_a_sweep_takes_fractions_and_all_the_digits_of_a_float() -> None:
    fighters = [{"Fighter": "A", "HP": 1, "Power": 1}, {"Fighter": "B", "HP": 40}]
    moves = [
        {"Fighter": "A", "Move": "Hit", "Accuracy": 80, "Damage": "30 * power"},
        {"Fighter": "B", "Move": "Hit", "Damage": 1},
    ]
    book = battletree.from_tables(fighters, moves)

    def swept(cell: str, values: Any, book: Book = book) -> list[list[float]]:
        frame = book.sweep({cell: values}).to_pandas()
        return [list(frame.iloc[:, 0]), list(frame["A_wins"])]

    for values in (numpy.linspace(1, 2, 4), [1, Fraction(4, 3), 5 / 3, 2]):
        powers, wins = swept("a.power", values)
        assert powers == pytest.approx([1, 4 / 3, 5 / 3, 2])
        assert wins == pytest.approx([0, 0.8, 0.8, 0.8])
    assert swept("a.power", [2**0.5])[1] == pytest.approx([0.8])
    strong = book.set({"a.power": 2})
    assert swept("a.hit.accuracy", [100 / 3], strong)[1] == pytest.approx([1 / 3])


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


def test_tuning_gives_cells_that_make_the_checks_pass() -> None:
    book = battletree.from_tables(
        FIGHTERS,
        [{"Fighter": "Everyone", "Move": "Hit", "Damage": "1d6"}],
        checks=[{"Check": "Even", "Measure": "wins", "Min": "40%", "Max": "60%"}],
        knobs=[{"Cell": "Rat.hp", "Min": 1, "Max": 30}],
    )
    tuned = book.tune()
    assert tuned and not book.check()
    assert book.set(tuned.cells).check()


def test_an_imported_bestiary_makes_up_fights(tmp_path: Path) -> None:
    book = battletree.import_bestiary("crates/import/tests/monsters.json", tmp_path / "bestiary")
    first, second = book.sides[:2]
    odds = book.between(first, f"2 {second}").odds(method="simulate", runs=20)
    assert len(odds.fates) == 3
