"""Six books as simulations in plain Python, for `parties.py` to time project1's against.

Each function plays one fight, and says whether the first side wins it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from random import choice, randint, random, sample, shuffle


def armies() -> bool:
    # In their order of loss. Each artillery supports one infantry.
    attackers = ["infantry"] * 6 + ["artillery"] * 2 + ["tank"] * 3
    defenders = ["militia"] * 8 + ["bunker", "plane"]
    strength = {"infantry": 1, "artillery": 2, "tank": 3, "militia": 2, "bunker": 3, "plane": 4}
    while attackers and defenders:
        support = min(attackers.count("infantry"), attackers.count("artillery"))
        hits = sum(
            randint(1, 6) <= strength[unit] + (place < support)
            for place, unit in enumerate(attackers)
        )
        losses = sum(randint(1, 6) <= strength[unit] for unit in defenders)
        attackers, defenders = attackers[losses:], defenders[hits:]
    return bool(attackers)


def volley() -> bool:
    def rerolling_ones() -> int:
        roll = randint(1, 6)
        return randint(1, 6) if roll == 1 else roll

    def exploding_d3() -> int:
        roll = randint(1, 3)
        return roll + exploding_d3() if roll == 3 else roll

    squad, marines = 10, [3] * 5
    for _ in range(2):
        for _ in range(sum(rerolling_ones() >= 3 for _ in range(20))):
            if randint(1, 6) >= 4 and randint(1, 6) < 3:
                marines[0] -= randint(1, 3)
                if marines[0] <= 0:
                    marines.pop(0)
                    if not marines:
                        return True
        squad -= sum(exploding_d3() for _ in marines if randint(1, 6) >= 5)
        if squad <= 0:
            return False
    return False


def deck() -> bool:
    hero, worm, worm_block, strength, exposed, intent = 15, 42, 0, 0, 0, "chomp"
    pile: list[str] = []
    while True:
        # Two hands use up the deck.
        if not pile:
            pile = ["slash"] * 5 + ["guard"] * 4 + ["bash"]
            shuffle(pile)
        hand, block, energy = [pile.pop() for _ in range(5)], 0, 3
        for card in sorted(hand, key=["bash", "slash", "guard"].index):
            cost = 2 if card == "bash" else 1
            if cost > energy:
                continue
            energy -= cost
            if card == "guard":
                block += 5
                continue
            damage = int((8 if card == "bash" else 6) * (1.5 if exposed else 1))
            soaked = min(worm_block, damage)
            worm_block -= soaked
            worm -= damage - soaked
            if worm <= 0:
                return True
            if card == "bash":
                exposed += 2
        worm_block, exposed = 0, max(0, exposed - 1)
        if intent == "chomp":
            hero -= max(0, 11 + strength - block)
        elif intent == "thrash":
            hero -= max(0, 7 + strength - block)
            worm_block = 5
        else:
            strength, worm_block = min(15, strength + 3), 6
        if hero <= 0:
            return False
        intent = choice([other for other in ("chomp", "thrash", "bellow") if other != intent])


@dataclass(slots=True, eq=False)
class Monster:
    kind: str
    hp: int
    max_hp: int
    attack: int
    defense: int
    speed: int


PIKACHU = ("electric", 35, 35, 55, 40, 90)
SQUIRTLE = ("water", 44, 44, 48, 65, 43)
CHARMANDER = ("fire", 39, 39, 52, 43, 65)
BULBASAUR = ("grass", 45, 45, 49, 49, 45)
CHART = {
    "grass": {"fire": 0.5, "water": 2},
    "fire": {"grass": 2, "water": 0.5},
    "water": {"grass": 0.5, "fire": 2},
    "electric": {"grass": 0.5, "water": 2, "electric": 0.5},
}


def bench() -> bool:
    teams = [
        [Monster(*stats) for stats in (PIKACHU, SQUIRTLE, CHARMANDER)],
        [Monster(*stats) for stats in (BULBASAUR, SQUIRTLE, CHARMANDER)],
    ]
    front = [teams[0][0], teams[1][0]]
    while True:
        for side in (0, 1) if front[0].speed >= front[1].speed else (1, 0):
            user, foe = front[side], front[1 - side]
            if side == 0:
                hurt = [one for one in teams[0] if one.hp < one.max_hp]
                reserves = [one for one in teams[0] if one is not user]
                action = choice(["fight"] + ["heal"] * bool(hurt) + ["swap"] * bool(reserves))
                if action == "heal":
                    patient = choice(hurt)
                    patient.hp = min(patient.max_hp, patient.hp + 15)
                    continue
                if action == "swap":
                    front[0] = choice(reserves)
                    continue
            base = 15 * user.attack / foe.defense * CHART[user.kind].get(foe.kind, 1)
            foe.hp -= max(1, int(base * randint(85, 115) / 100 + 0.5))
            if foe.hp <= 0:
                team = teams[1 - side]
                team.remove(foe)
                if not team:
                    return side == 0
                front[1 - side] = team[0] if side == 0 else choice(team)


@dataclass(slots=True, eq=False)
class Combatant:
    name: str
    hp: int
    max_hp: int
    attack: int
    delay: int
    wait: int
    in_reserve: bool = False


def necromancer() -> bool:
    def enlist(name: str, hp: int, attack: int, speed: int) -> Combatant:
        return Combatant(name, hp, hp, attack, 4000 // speed, 4000 // speed, name == "skeleton")

    def standing(side: list[Combatant]) -> list[Combatant]:
        return [one for one in side if one.hp > 0 and not one.in_reserve]

    def blow(user: Combatant) -> int:
        return user.attack * randint(90, 110) // 100

    def hurt_undead(target: Combatant, damage: int) -> None:
        target.hp = max(0, target.hp - damage)
        if target.hp == 0 and target is not boss:
            boss.attack += 130

    tank, boss = enlist("tank", 3000, 200, 40), enlist("necromancer", 7000, 520, 62)
    heroes = [tank, enlist("mage", 1400, 520, 55), enlist("priest", 1800, 150, 47)]
    undead = [boss, enlist("skeleton", 700, 260, 35), enlist("skeleton", 700, 260, 35)]
    taunt, raises, cures, cooldown = 0, 2, 4, 0
    while standing(heroes) and standing(undead):
        user = min(heroes + undead, key=lambda it: it.wait)
        if user in standing(heroes):
            fallen = [one for one in heroes if one.hp == 0]
            hurt = [one for one in standing(heroes) if one.hp < one.max_hp / 2]
            if user is tank and taunt == 0:
                taunt = 3
            elif user.name == "priest" and fallen and raises:
                patient = choice(fallen)
                patient.hp, raises = patient.max_hp // 2, raises - 1
            elif user.name == "priest" and hurt and cures:
                patient = min(hurt, key=lambda it: it.hp)
                patient.hp, cures = min(patient.max_hp, patient.hp + 700), cures - 1
            elif random() < 0.9:
                hurt_undead(min(standing(undead), key=lambda it: it.hp), blow(user))
        elif user in standing(undead):
            targets: list[Combatant] = []
            if user is boss and boss.hp < 0.6 * boss.max_hp and undead[1].in_reserve:
                undead[1].in_reserve = undead[2].in_reserve = False
            elif user is boss and cooldown == 0 and random() < 0.5:
                targets = sample(standing(heroes), min(2, len(standing(heroes))))
                damage, cooldown = int(sqrt(boss.attack) * 15), 4
            else:
                targets = [tank if tank.hp > 0 and taunt else choice(standing(heroes))]
                damage = blow(user)
            for target in targets:
                target.hp = max(0, target.hp - damage)
                if target is tank:
                    taunt = max(0, taunt - 1)
                    if tank.hp > 0 and random() < 0.3:
                        hurt_undead(user, tank.attack)
                        user.wait += 10
            if user is boss:
                cooldown = max(0, cooldown - 1)
        # Waits are kept as times on one clock, so that nothing has to count down.
        user.wait += user.delay
    return bool(standing(heroes))


def doubles() -> bool:
    hp = {"fox": 4, "bear": 5, "hawk": 3, "boar": 4, "wasp": 2}
    power = {"fox": 2, "bear": 3, "hawk": 2, "boar": 2, "wasp": 3}
    reds, protects, may_switch = ("fox", "bear"), {"fox", "hawk"}, True
    # Those on the field, fastest first. A replacement takes over a place, and what is aimed at it.
    field = ["fox", "hawk", "boar", "bear"]
    reserve: str | None = "wasp"
    for _ in range(5):
        standing = [place for place, name in enumerate(field) if hp[name] > 0]
        shielded, strikes, switcher = set(), [], None
        for place in standing:
            name = field[place]
            if name in protects and random() < 0.5:
                protects.remove(name)
                shielded.add(name)
            elif name == "boar" and may_switch and reserve and random() < 0.5:
                switcher = place
            else:
                foes = [other for other in standing if (field[other] in reds) != (name in reds)]
                strikes.append((name, choice(foes)))
        if switcher is not None and reserve:
            field[switcher], reserve, may_switch = reserve, "boar", False
        for name, place in strikes:
            foe = field[place]
            if hp[name] <= 0 or hp[foe] <= 0 or foe in shielded or random() >= 0.75:
                continue
            hp[foe] -= power[name]
            if hp[foe] <= 0 and foe not in reds and reserve:
                field[place], reserve = reserve, None
            if all(hp[one] <= 0 for one in field if (one in reds) == (foe in reds)):
                return name in reds
    return False


# Each with the first side's chance to win, as it was worked out apart from this project.
FIGHTS: dict[str, tuple[Callable[[], bool], float]] = {
    "armies": (armies, 0.561260639325),
    "volley": (volley, 0.100951624253),
    "deck": (deck, 0.796941436729),
    "bench": (bench, 0.1039),
    "necromancer": (necromancer, 0.8302),
    "doubles": (doubles, 0.618061261606),
}
