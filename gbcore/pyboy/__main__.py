"""`python -m gbcore.pyboy ROM`, with PyBoy's flags."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Sequence

from gbcore.errors import Error
from gbcore.pyboy.pyboy import WINDOWS, PyBoy, defaults


def _colors(text: str, count: int) -> list[int]:
    colors = [int(color, 16) for color in text.split(",")]
    if len(colors) != count:
        raise argparse.ArgumentTypeError(f"give {count} colours, as RRGGBB with commas between")
    return colors


def palette(text: str) -> list[int]:
    return _colors(text, 4)


def palettes(text: str) -> list[list[int]]:
    return [_colors(text, 12)[start : start + 4] for start in (0, 4, 8)]


def existing(path: str) -> str:
    if not os.path.exists(path):
        raise argparse.ArgumentTypeError(f"{path} is not there")
    return path


INTERNAL_LOADSTATE = ""
"""What `--loadstate` gives when no file follows it."""

parser = argparse.ArgumentParser(
    "python -m gbcore.pyboy", description="Play a ROM, with PyBoy's flags.", argument_default=argparse.SUPPRESS
)
parser.add_argument("ROM", type=existing, help="the game")
parser.add_argument("-b", "--bootrom", help="run this boot ROM first")
parser.add_argument("-w", "--window", choices=WINDOWS, help='any but "null" opens the window')
parser.add_argument("-s", "--scale", type=int, help="the window's size, in Game Boy screens")
parser.add_argument(
    "-l", "--loadstate", nargs="?", const=INTERNAL_LOADSTATE, metavar="FILE", help="start from a state, or ROM.state"
)
_model = parser.add_mutually_exclusive_group()
_model.add_argument("--dmg", dest="cgb", action="store_false", help="run as a Game Boy")
_model.add_argument("--cgb", dest="cgb", action="store_true", help="run as a Game Boy Color")
parser.add_argument("--no-input", action="store_true", help="ignore the keyboard and controllers")
parser.add_argument("--log-level", choices=("CRITICAL", "ERROR", "WARNING", "INFO", "DEBUG"))
parser.add_argument("--color-palette", type=palette, help="four colours for a DMG: FFFFFF,999999,555555,000000")
parser.add_argument("--cgb-color-palette", type=palettes, help="twelve colours for a DMG game on a CGB")
parser.add_argument("--gameshark", help="GameShark codes, with commas between")
parser.add_argument("--no-sound-emulation", dest="sound_emulated", action="store_false", help="play no sound")
parser.add_argument("--sound", dest="sound_volume", action="store_const", const=100, help="full volume")
parser.add_argument("--sound-volume", type=int, help="0 to 100")
parser.add_argument("--sound-sample-rate", type=int, help="samples a second")
parser.add_argument("--rewind", action="store_true", help="hold R to go back")
parser.add_argument("-d", "--debug", action="store_true", help="open the inspector")
parser.add_argument("--breakpoints", help="open the inspector, and stop at these: BANK:ADDRESS or labels, with commas")
parser.add_argument("--record-input", action="store_true", help="open the inspector, where T saves the play")
for _flag in ("--autopause", "--no-renderer", "--title-status"):
    parser.add_argument(_flag, action="store_true", help="accepted, with no effect")
parser.add_argument("--sgb-border", action="store_true", help="run a game that has a border on a Super Game Boy")
parser.add_argument("--printer", action="store_true", help="plug in a Game Boy Printer")
parser.add_argument("--printer-output", help="the folder for its pages; by default this one")
parser.set_defaults(bootrom=None, loadstate=None, **{name: defaults[name] for name in ("log_level", "scale", "window")})
parser.set_defaults(**dict.fromkeys(("autopause", "debug", "no_input", "record_input", "rewind"), False))


def _inspect(pyboy: PyBoy, breakpoints: str) -> None:
    from gbcore.ui import play

    gb = pyboy.gameboy
    gb._pyboy_frames = False
    gb.frame_callbacks.append(pyboy.gameshark._apply)
    for place in filter(None, map(str.strip, breakpoints.split(","))):
        bank, colon, address = place.partition(":")
        gb.debug.break_at((int(bank, 16), int(address, 16)) if colon else pyboy.symbol_lookup(place))
    play(gb, battery=False)


def main(argv: Sequence[str] | None = None) -> None:
    options = vars(parser.parse_args(argv))
    rom, state = options.pop("ROM"), options.pop("loadstate", None)
    breakpoints = options.pop("breakpoints", "")
    debug, record_input = options.pop("debug"), options.pop("record_input")
    windowed = options["window"] != "null"
    inspecting = windowed and (debug or record_input or breakpoints)
    if inspecting:
        options["window"] = "null"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if windowed:
            from gbcore.ui.devices.sdl import start_video

            start_video()
        pyboy = PyBoy(rom, **options)
        if state is not None:
            with open(state or f"{rom}.state", "rb") as file:
                pyboy.load_state(file)
        with pyboy, contextlib.suppress(KeyboardInterrupt):
            pyboy.gameboy.frame_callbacks.append(pyboy._frame_loop.saves.keep_up)
            if inspecting:
                _inspect(pyboy, breakpoints)
            else:
                while pyboy.tick():
                    pass
    except (Error, OSError, ValueError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
