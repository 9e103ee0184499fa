"""A player that reads the game through `gb.structs` and only presses buttons."""

from isaac.bot.player import Bot
from isaac.bot.runs import Fight, Result, Run, play

__all__ = ["Bot", "Fight", "Result", "Run", "play"]
