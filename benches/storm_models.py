"""The books `boss`, `troll` and `party`, written by hand for the Storm model checker.

`python storm_models.py NAME PLAY [HP...]` prints the first side's chance, Storm's states and its
seconds. A turn is split into small steps, as a practised user of Storm would write it.
"""

import itertools
import sys
import tempfile
import time
from collections import Counter
from fractions import Fraction

import stormpy  # type: ignore[import-not-found, import-untyped, unused-ignore]

Table = dict[int, Fraction]


def dice(count: int, sides: int, plus: int = 0) -> Table:
    rolls = Counter(sum(r) + plus for r in itertools.product(range(1, sides + 1), repeat=count))
    return {total: Fraction(n, sides**count) for total, n in rolls.items()}


def mix(*parts: tuple[Fraction, Table]) -> Table:
    """The parts with their chances; what is left over deals 0."""
    out: Table = {0: 1 - sum((p for p, _ in parts), Fraction())}
    for p, table in parts:
        for amount, q in table.items():
            out[amount] = out.get(amount, Fraction()) + p * q
    return {amount: p for amount, p in out.items() if p}


def twentieths(n: int) -> Fraction:
    return Fraction(n, 20)


def command(guard: str, table: Table, update: str) -> str:
    return (
        f"[] {guard} -> "
        + " + ".join(f"{p}:{update.replace('#', str(n))}" for n, p in table.items())
        + ";"
    )


def hit(hp: str) -> str:
    return f"({hp}'=max(0,{hp}-#))"


def boss(optimal: bool, hp: tuple[int, ...] = (400, 1200)) -> list[str]:
    live, low = "a>0&b>0", f"(10*a<3*{hp[0]}&m>=4)"
    free = "true" if optimal else f"!{low}"
    breath, rest = f"(2*b<{hp[1]}?2:0)", f"(4*b<{hp[1]}?1:0)"
    total = f"(3+{breath}+{rest})"
    return [
        f"t:[0..4] init 0; a:[0..{hp[0]}] init {hp[0]}; b:[0..{hp[1]}] init {hp[1]};",
        "m:[0..12] init 12;",
        command(f"t=0&{live}&{free}", mix((twentieths(18), dice(1, 16, 69))), hit("b") + "&(t'=1)"),
        command(f"t=0&{live}&{free}&m>=3", dice(1, 16, 119), hit("b") + "&(m'=m-3)&(t'=1)"),
        f"[] t=0&{live}&{'m>=4' if optimal else low} -> (a'=min({hp[0]},a+200))&(m'=m-4)&(t'=1);",
        f"[] t=1&{live} -> 3/{total}:(t'=2) + {breath}/{total}:(t'=3) + "
        f"{rest}/{total}:(b'=min({hp[1]},b+90))&(t'=0);",
        command("t=2", mix((twentieths(17), dice(1, 12, 24))), hit("a") + "&(t'=0)"),
        command("t=3", mix((twentieths(15), dice(1, 12, 59))), hit("a") + "&(t'=0)"),
    ]


def troll(optimal: bool, hp: tuple[int, ...] = (76, 84)) -> list[str]:
    live, low = "a>0&b>0", f"(2*a<{hp[0]}&w=1)"
    free = "true" if optimal else f"!{low}"
    sword = mix((twentieths(12), dice(1, 8, 7)), (twentieths(2), dice(2, 8, 7)))
    bite = mix((twentieths(8), dice(1, 6, 4)), (twentieths(1), dice(2, 6, 4)))
    claw = mix((twentieths(8), dice(2, 6, 4)), (twentieths(1), dice(4, 6, 4)))
    flask = [
        f"{p}:{hit('b').replace('#', str(n))}&(f'=f-1)&(c'=2)&(t'={3 if n else 2})"
        for n, p in mix((twentieths(12), dice(2, 6))).items()
    ]
    return [
        f"t:[0..6] init 6; a:[0..{hp[0]}] init {hp[0]}; b:[0..{hp[1]}] init {hp[1]};",
        "w:[0..1] init 1; f:[0..2] init 2; c:[0..2] init 0;",
        "[] t=6 -> 1/2:(t'=0) + 1/2:(t'=2);",
        command(f"t=0&{live}&{free}", sword, hit("b") + "&(c'=max(0,c-1))&(t'=1)"),
        command(f"t=1&{live}", sword, hit("b") + "&(t'=2)"),
        f"[] t=0&{live}&{free}&f>0&c=0 -> {' + '.join(flask)};",
        command(
            f"t=0&{live}&{'w=1' if optimal else low}",
            dice(1, 10, 8),
            f"(a'=min({hp[0]},a+#))&(w'=0)",
        ),
        f"[] t=2&{live} -> (b'=min({hp[1]},b+10))&(t'=3);",
        command(f"t=3&{live}", bite, hit("a") + "&(t'=4)"),
        command(f"t=4&{live}", claw, hit("a") + "&(t'=5)"),
        command(f"t=5&{live}", claw, hit("a") + "&(t'=0)"),
    ]


def party(optimal: bool, hp: tuple[int, ...] = (28, 24, 59)) -> list[str]:
    """`o` is the way round that turns go: 0 for knight, cleric, owlbear, 1 for the reverse."""
    starts: Counter[tuple[int, int]] = Counter()
    for rolls in itertools.product(range(2, 22), range(1, 21), range(2, 22)):
        for shuffle in itertools.permutations(range(3)):
            first, second, _ = sorted(shuffle, key=lambda i: -rolls[i])
            starts[first, int(second != (first + 1) % 3)] += 1
    live = "a+c>0&b>0"
    after = ["(t'=(o=0?1:2))", "(t'=(o=0?2:0))", "(t'=(o=0?0:1))"]
    hurt = [f"(a>0&2*a<{hp[0]})", f"(c>0&2*c<{hp[1]})"]
    weakest = hurt if optimal else [f"{hurt[0]}&(!{hurt[1]}|a<=c)", f"{hurt[1]}&(!{hurt[0]}|c<a)"]
    free = "true" if optimal else f"(u=0|!({hurt[0]}|{hurt[1]}))"
    lines = [
        f"t:[0..8] init 8; o:[0..1] init 0; u:[0..2] init 2; a:[0..{hp[0]}] init {hp[0]};",
        f"c:[0..{hp[1]}] init {hp[1]}; b:[0..{hp[2]}] init {hp[2]};",
        "[] t=8 -> "
        + " + ".join(f"{n}/48000:(t'={t})&(o'={o})" for (t, o), n in starts.items())
        + ";",
        command(f"t=0&{live}&a>0", mix((twentieths(13), dice(1, 8, 5))), f"{hit('b')}&{after[0]}"),
        command(
            f"t=1&{live}&c>0&{free}", mix((twentieths(12), dice(1, 6, 2))), f"{hit('b')}&{after[1]}"
        ),
        f"[] t=0&{live}&a=0 -> {after[0]};",
        f"[] t=1&{live}&c=0 -> {after[1]};",
    ]
    for step, aimed in ((2, 3), (5, 6)):
        lines += [
            f"[] t={step}&{live} -> (a=0?0:c=0?1:1/2):(t'={aimed}) + "
            f"(c=0?0:a=0?1:1/2):(t'={aimed + 1});"
        ]
    for i, (name, chance) in enumerate((("a", 10), ("c", 12))):
        lines += [
            command(
                f"t=1&{live}&c>0&u>0&{weakest[i]}",
                dice(1, 8, 3),
                f"({name}'=min({hp[i]},{name}+#))&(u'=u-1)&{after[1]}",
            ),
            command(f"t={3 + i}", mix((twentieths(chance), dice(1, 10, 5))), hit(name) + "&(t'=5)"),
            command(
                f"t={6 + i}", mix((twentieths(chance), dice(2, 8, 5))), f"{hit(name)}&{after[2]}"
            ),
        ]
    return lines


def solve(lines: list[str], optimal: bool) -> tuple[float, int, float]:
    """The first side's chance, and Storm's states and seconds to parse, build and check."""
    with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
        file.write("\n".join(["mdp" if optimal else "dtmc", "module fight", *lines, "endmodule"]))
        file.flush()
        start = time.perf_counter()
        program = stormpy.parse_prism_program(file.name)
    goals = stormpy.parse_properties(f"P{'max' * optimal}=? [F b=0]", program)
    model = stormpy.build_model(program, goals)
    value = stormpy.model_checking(model, goals[0]).get_value(model.initial_states[0])
    return value, model.nr_states, time.perf_counter() - start


MODELS = {"boss": boss, "troll": troll, "party": party}

if __name__ == "__main__":
    model, best, hp = MODELS[sys.argv[1]], sys.argv[2] == "optimal", tuple(map(int, sys.argv[3:]))
    print("{:.12f} {} {:.2f}".format(*solve(model(best, hp) if hp else model(best), best)))
