"""A day of `dungeon` as a simulation in plain Python, for `parties.py` to time project1's."""

from dataclasses import dataclass
from random import choice, randint, random


@dataclass(slots=True, eq=False)
class Hero:
    hp: int
    max_hp: int
    ac: int
    con: int
    initiative: int
    slots: int = 0
    fails: int = 0
    saves: int = 0
    reacted: bool = False


@dataclass(slots=True, eq=False)
class Monster:
    hp: int
    ac: int
    bonus: int
    dex: int
    wis: int
    # Each is a number of dice, their sides, and what is added.
    attacks: tuple[tuple[int, int, int], ...]


OGRE = (59, 11, 6, -1, -2, ((2, 8, 4),))
WOLF = (11, 13, 4, 2, 1, ((2, 4, 2),))
OWLBEAR = (59, 13, 7, 1, 1, ((1, 10, 5), (2, 8, 5)))
HILL_GIANT = (105, 13, 8, -1, -1, ((3, 8, 5), (3, 8, 5)))
HERO_BONUS = 7
SAVE_DC = 15


def dice(count: int, sides: int) -> int:
    return sum(randint(1, sides) for _ in range(count))


def attack(bonus: int, ac: int) -> tuple[int, int]:
    """The d20, and how many times the damage dice are rolled: 0 for a miss, 2 for a crit."""
    roll = randint(1, 20)
    return roll, 2 if roll == 20 else int(roll > 1 and roll + bonus >= ac)


def after_save(damage: int, bonus: int) -> int:
    return damage // 2 if randint(1, 20) + bonus >= SAVE_DC else damage


class Day:
    """Making one plays it."""

    def __init__(self) -> None:
        self.knight, self.cleric = Hero(44, 44, 18, 3, 1), Hero(38, 38, 18, 2, 0, slots=4)
        self.wizard, self.rogue = Hero(32, 32, 15, 2, 2, slots=3), Hero(38, 38, 16, 2, 4)
        self.party = [self.knight, self.cleric, self.wizard, self.rogue]
        self.foes: list[Monster] = []
        self.has_surge = self.has_second_wind = True
        self.guardians = self.fireballs = 2
        self.is_guarded = self.someone_dropped = False
        self.rounds = self.fights_won = self.fireball_damage = 0
        self.play()

    def play(self) -> None:
        if not self.fight([Monster(*OGRE) for _ in range(3)], [Monster(*WOLF) for _ in range(2)]):
            return
        self.wake_the_fallen()
        if not self.fight([Monster(*OWLBEAR) for _ in range(3)]):
            return
        self.wake_the_fallen()
        for hero in self.standing():
            hero.hp = min(hero.max_hp, hero.hp + dice(3, 8) + 3 * hero.con)
        self.has_surge = self.has_second_wind = True
        self.fight([Monster(*HILL_GIANT) for _ in range(2)])

    def standing(self) -> list[Hero]:
        return [hero for hero in self.party if hero.hp > 0]

    def wake_the_fallen(self) -> None:
        for hero in self.party:
            if hero.hp == 0 and hero.fails < 3:
                hero.hp = 1

    def fight(self, *packs: list[Monster]) -> bool:
        self.foes = [monster for pack in packs for monster in pack]
        self.is_guarded, self.wizard.ac = False, 15
        rolls: list[tuple[float, Hero | Monster]] = []
        # The fraction settles ties, and a pack shares its roll.
        for hero in self.party:
            hero.reacted = False
            rolls.append((randint(1, 20) + hero.initiative + random(), hero))
        for pack in packs:
            roll = randint(1, 20) + pack[0].dex + random()
            rolls += [(roll, monster) for monster in pack]
        order = [one for _, one in sorted(rolls, key=lambda it: -it[0])]
        is_first_round = True
        while True:
            self.rounds += 1
            for one in order:
                if isinstance(one, Hero):
                    self.hero_turn(one, is_first_round)
                elif one.hp > 0:
                    self.monster_turn(one)
                    if not self.standing():
                        return False
                if not self.foes:
                    self.fights_won += 1
                    return True
            is_first_round = False

    def hurt(self, monster: Monster, damage: int) -> None:
        monster.hp -= damage
        if monster.hp <= 0:
            self.foes.remove(monster)

    def weakest_foe(self) -> Monster:
        return min(self.foes, key=lambda it: it.hp)

    def hero_turn(self, hero: Hero, is_first_round: bool) -> None:
        if hero.hp == 0 and hero.fails < 3 and hero.saves < 3:
            roll = randint(1, 20)
            hero.fails += 2 if roll == 1 else roll < 10
            hero.saves += roll >= 10
            hero.hp = int(roll == 20)
        if hero.hp == 0:
            return
        hero.reacted = False
        if hero is self.knight:
            self.knight_turn()
        elif hero is self.cleric:
            self.cleric_turn(is_first_round)
        elif hero is self.wizard:
            self.wizard_turn(is_first_round)
        else:
            foe = self.weakest_foe()
            if times := attack(HERO_BONUS, foe.ac)[1]:
                self.hurt(foe, dice(times, 8) + dice(3 * times, 6) + 4)

    def knight_turn(self) -> None:
        if self.has_second_wind and self.knight.hp < self.knight.max_hp / 2:
            self.knight.hp += randint(1, 10) + 5
            self.has_second_wind = False
        swings, self.has_surge = 4 if self.has_surge else 2, False
        for _ in range(swings):
            if not self.foes:
                return
            foe = self.weakest_foe()
            if times := attack(HERO_BONUS, foe.ac)[1]:
                self.hurt(foe, dice(times, 8) + 6)

    def cleric_turn(self, is_first_round: bool) -> None:
        dying = [hero for hero in self.party if hero.hp == 0 and hero.fails < 3]
        if dying and self.cleric.slots:
            dying[0].hp = randint(1, 4) + 4
            self.cleric.slots -= 1
        elif is_first_round and self.guardians:
            self.guardians, self.is_guarded = self.guardians - 1, True
            return
        foe = self.weakest_foe()
        if randint(1, 20) + foe.dex < SAVE_DC:
            self.hurt(foe, dice(2, 8))

    def wizard_turn(self, is_first_round: bool) -> None:
        self.wizard.ac = 15
        if is_first_round and self.fireballs:
            self.fireballs -= 1
            blast = dice(8, 6)
            for foe in self.foes.copy():
                damage = min(foe.hp, after_save(blast, foe.dex))
                self.fireball_damage += damage
                self.hurt(foe, damage)
            return
        foe = self.weakest_foe()
        if times := attack(HERO_BONUS, foe.ac)[1]:
            self.hurt(foe, dice(2 * times, 10))

    def monster_turn(self, monster: Monster) -> None:
        if self.is_guarded:
            self.hurt(monster, after_save(dice(3, 8), monster.wis))
        for count, sides, added in monster.attacks:
            if monster.hp <= 0 or not (standing := self.standing()):
                return
            hero = choice(standing)
            roll, times = attack(monster.bonus, hero.ac)
            if not times:
                continue
            damage = dice(count * times, sides) + added
            if hero is self.cleric and self.is_guarded:
                self.is_guarded = randint(1, 20) + hero.con >= max(10, damage // 2)
            elif hero is self.rogue and not hero.reacted:
                damage, hero.reacted = damage // 2, True
            elif hero is self.wizard and hero.slots and not hero.reacted:
                if roll < 20 and roll + monster.bonus < hero.ac + 5:
                    damage, hero.ac, hero.slots, hero.reacted = 0, 20, hero.slots - 1, True
            hero.hp = max(0, hero.hp - damage)
            if hero.hp == 0:
                hero.fails = hero.saves = 0
                self.someone_dropped = True
                if hero is self.cleric:
                    self.is_guarded = False

    def figures(self) -> dict[str, float]:
        has_won = self.fights_won == 3
        return {
            "Won": has_won,
            "Rounds": self.rounds,
            "Den won": self.fights_won >= 2,
            "Someone drops": self.someone_dropped,
            "Someone dies": not has_won or any(hero.fails >= 3 for hero in self.party),
            "HP left": sum(hero.hp for hero in self.party),
            "Fireball": self.fireball_damage,
        }


# Each mean as it was simulated apart from this project, and its standard deviation in one day.
FIGURES = {
    "Won": (0.7995, 0.40),
    "Rounds": (10.53, 1.5),
    "Den won": (0.977, 0.15),
    "Someone drops": (0.894, 0.31),
    "Someone dies": (0.257, 0.44),
    "HP left": (47.2, 33),
    "Fireball": (148.8, 27),
}
