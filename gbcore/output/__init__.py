"""A machine's picture and sound."""

from gbcore.output.clip import Clip
from gbcore.output.screen import HEIGHT, WIDTH, CorrectedScreen, Screen, correct_colors, live_image, write_png
from gbcore.output.sound import Sound

__all__ = ["HEIGHT", "WIDTH", "Clip", "CorrectedScreen", "Screen", "Sound", "correct_colors", "live_image", "write_png"]
