"""Gymnasium environments for any ROM. They need the extra `gbcore[gymnasium]`."""

from gbcore.env.single import GameBoyEnv
from gbcore.env.task import ACTIONS
from gbcore.env.vector import GameBoyVectorEnv

__all__ = ["ACTIONS", "GameBoyEnv", "GameBoyVectorEnv"]
