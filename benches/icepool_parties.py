"""The books `armies` and `volley` in icepool, for `parties.py` to time project1's against.

Each function gives the first side's chance to win.
"""

import functools
from typing import Any

from icepool import Die, d  # type: ignore[import-untyped]


def armies() -> float:
    """A state is how many units each side has left, since the order of loss tells which."""
    attack, defence = [1] * 6 + [2] * 2 + [3] * 3, [2] * 8 + [3, 4]

    def hits(strengths: list[int]) -> Any:
        return sum((d(6) <= strength for strength in strengths), Die([0]))

    def one_round(attackers: int, defenders: int) -> Any:
        if not attackers or not defenders:
            return attackers, defenders
        units = attack[-attackers:]
        support = min(units.count(1), units.count(2))
        dealt = hits([strength + (place < support) for place, strength in enumerate(units)])
        taken = hits(defence[-defenders:])
        return dealt.map(
            lambda kills: taken.map(
                lambda losses: (max(0, attackers - losses), max(0, defenders - kills))
            )
        )

    end: Any = Die([(len(attack), len(defence))]).map(one_round, star=True, repeat="inf")
    return float(end.map(lambda attackers, _: attackers > 0, star=True).probability(True))


def volley() -> float:
    """A state is the squad's HP and the marines' in all, since only the first of them is hurt."""
    shots = 20 @ (d(6).reroll([1], depth=1) >= 3)
    wounds = shots @ ((d(6) >= 4) & (d(6) < 3))
    # More than the squad's HP makes no difference.
    grenade = (d(6) >= 5).if_else(d(3).explode(depth=20), 0).clip(None, 10)

    def wounded(marines: int, damage: int) -> int:
        return marines - min(damage, (marines - 1) % 3 + 1) if marines else 0

    @functools.cache
    def after_rifles(marines: int) -> Any:
        return wounds.map(lambda count: Die([marines]).map(wounded, d(3), repeat=count))

    @functools.cache
    def after_grenades(squad: int, marines: int) -> Any:
        throwers = (marines + 2) // 3
        return (throwers @ grenade).map(lambda damage: (max(0, squad - damage), marines))

    def one_round(squad: int, marines: int) -> Any:
        if not squad or not marines:
            return squad, marines
        return after_rifles(marines).map(lambda left: after_grenades(squad, left))

    end: Any = Die([(10, 15)]).map(one_round, star=True, repeat=2)
    return float(end.map(lambda _, marines: marines == 0, star=True).probability(True))
