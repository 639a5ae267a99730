"""The book `melee` as a simulation in plain Python, for `books.py` to time project1's against."""

from dataclasses import dataclass
from random import choice, randint, random


@dataclass(slots=True)
class Fighter:
    is_hero: bool
    hp: int
    armour: int
    bonus: int
    weapon: tuple[int, int, int]  # dice, sides, plus


# How many, their initiative bonus, and each one's stats.
TROOPS = [
    (2, 1, (True, 44, 18, 7, (1, 8, 6))),
    (2, 4, (True, 36, 15, 8, (1, 8, 4))),
    (6, 1, (False, 15, 13, 5, (1, 12, 3))),
    (1, -1, (False, 59, 11, 6, (2, 8, 4))),
]


def heroes_win() -> bool:
    # The fraction breaks ties by lot.
    troops = [
        (randint(1, 20) + initiative + random(), [Fighter(*stats) for _ in range(count)])
        for count, initiative, stats in TROOPS
    ]
    everyone = [fighter for _, troop in troops for fighter in troop]
    heroes = [fighter for fighter in everyone if fighter.is_hero]
    horde = [fighter for fighter in everyone if not fighter.is_hero]
    order = [fighter for _, troop in sorted(troops, key=lambda it: -it[0]) for fighter in troop]
    while True:
        for fighter in order:
            if fighter.hp <= 0:
                continue
            foe = min(horde, key=lambda it: it.hp) if fighter.is_hero else choice(heroes)
            if randint(1, 20) + fighter.bonus < foe.armour:
                continue
            dice, sides, plus = fighter.weapon
            foe.hp -= plus + sum(randint(1, sides) for _ in range(dice))
            if foe.hp <= 0:
                side = heroes if foe.is_hero else horde
                side[:] = [standing for standing in side if standing is not foe]
                if not side:
                    return fighter.is_hero
