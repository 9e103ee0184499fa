"""The options of a `GameBoy`: its model, its colours and its RAM at power-on."""

from collections.abc import Iterable, Sequence

from gbcore.errors import InvalidValueError
from gbcore.files.cartridge import Cartridge
from gbcore.hardware import Model

PALETTES = {
    "grey": (0xFFFFFF, 0xAAAAAA, 0x555555, 0x000000),
    "green": (0xD7E894, 0x9BB851, 0x4C7A3C, 0x1B3A26),
    "pocket": (0xD2D6BC, 0x9AA083, 0x5B614D, 0x22251C),
    "sepia": (0xF8ECD0, 0xCDA873, 0x85573A, 0x2B1A14),
}
"""Colours for a DMG, lightest first."""


def choose_model(model: str | None, boot_model: str | None, cartridge: Cartridge) -> Model:
    """The model that was asked for, or else the boot ROM's, or else the header's."""
    if model is None:
        return Model(boot_model or (Model.CGB if cartridge.cgb else Model.DMG))
    chosen = str(model).lower()
    if chosen not in tuple(Model):
        raise InvalidValueError(f"{model!r} is not a model; use {', '.join(map(repr, Model))}.")
    if boot_model and (boot_model == Model.CGB) != (chosen == Model.CGB):
        raise InvalidValueError(f"The boot ROM is for model {boot_model}, not {chosen}; change one of the two.")
    return Model(chosen)


def choose_shades(palette: str | Sequence[int]) -> tuple[int, ...]:
    """The four colours of a palette."""
    colors = PALETTES.get(palette) if isinstance(palette, str) else palette
    shades = tuple(colors) if isinstance(colors, Iterable) else ()
    if len(shades) != 4 or not all(hasattr(color, "__index__") and 0 <= color <= 0xFFFFFF for color in shades):
        raise InvalidValueError(f"{palette!r} is not a palette; use {', '.join(PALETTES)} or four 0xRRGGBB numbers.")
    return shades


def choose_seed(random_ram: int | None) -> int | None:
    """The seed of random RAM, if there is to be any. False is not taken for the seed 0."""
    return None if random_ram is False else random_ram
