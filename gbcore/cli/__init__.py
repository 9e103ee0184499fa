"""The `gbcore` command, with a module for each of its commands."""

import sys
from collections.abc import Iterable
from importlib import import_module

from typer import Typer

from gbcore.cli.console import make_app, showing_replays

COMMANDS = ("play", "run", "diff", "explore", "layout", "dap")
_LONG = ("run", "diff")


def app_of(names: Iterable[str] = COMMANDS) -> Typer:
    """The command line, with those commands."""
    app = make_app(help="Play, inspect and test Game Boy and Game Boy Color programs.", no_args_is_help=True)
    app.callback()(lambda: None)  # else a single command would lose its name
    for name in names:
        command = getattr(import_module(f"{__name__}.{name}"), name)
        app.command()(showing_replays()(command) if name in _LONG else command)
    return app


def main() -> None:
    """Run the command line. Only the command that is named is set up, which saves time."""
    app_of([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)(prog_name="gbcore")
