"""What to do between fights: what is worth taking, and which door to leave by."""

from isaac.bot.senses import Senses

_SITE_STEPS = (1, 8, -1, -8)  # to the neighbour on each side
_PRICES = {"ware_item": 9, "ware_heart": 3}
_MOST_CARRIED = 99
_HEALTH_FOR_A_DEAL, _HEALTH_FOR_A_TRIAL = 12, 8  # in half hearts
_FAVOURITES = (
    *("kettle", "sprinkler", "mainspring", "magnet", "umbrella", "boiler", "salvage", "spyglass"),
    *("icicle", "mist", "skates", "soap", "tailpipe", "propeller", "powder_keg", "compass"),
)


def wants(senses: Senses, kind: str) -> bool:
    """Whether a thing of this kind is of use now, and within Isaac's means."""
    run = senses.run
    missing: int = run.max_hp - senses.isaac.hp
    if kind.startswith("ware_"):
        return run.coins >= _PRICES.get(kind, _MOST_CARRIED + 1) and (kind == "ware_item" or missing >= 2)
    if kind in ("item", "other_item") and senses.room.choosing:
        first, other = (_FAVOURITES.index(item.name) for item in (senses.room.item, senses.room.other))
        return (kind == "item") == (first <= other)
    if kind == "deal":
        return bool(run.max_hp >= _HEALTH_FOR_A_DEAL)
    if kind == "chest":
        return bool(run.keys > 1)
    return missing > 0 if kind.endswith("heart") else True


def choose_door(senses: Senses) -> int | None:
    """The side of the door towards the nearest room on the map that is worth a visit, with the boss's last.

    None in the boss's room, once nothing else is left.
    """
    sites, run = senses.sites, senses.run
    first_side: dict[int, int | None] = {run.room: None}
    frontier, to_boss = [run.room], None
    for index in frontier:
        site = sites[index]
        if site.kind.name == "boss":
            to_boss = first_side[index]
        elif not site.visited:
            if site.opened or _worth_entering(senses, site.kind.name):
                return first_side[index]
        else:
            for side, step in enumerate(_SITE_STEPS):
                if index + step not in first_side and sites[index + step].seen:
                    first_side[index + step] = side if index == run.room else first_side[index]
                    frontier.append(index + step)
    return to_boss


def _worth_entering(senses: Senses, place: str) -> bool:
    keys: int = senses.run.keys
    if place == "trial":
        return bool(senses.isaac.hp >= _HEALTH_FOR_A_TRIAL)
    if place == "shop":
        reserved = any(site.kind.name == "treasure" and not (site.opened or site.visited) for site in senses.sites)
        return keys > reserved and wants(senses, "ware_item")
    return keys > 0 if place == "treasure" else place != "secret"
