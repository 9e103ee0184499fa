"""The `gbcore` command, with a module for each of its commands."""

from gbcore.cli import dap, diff, explore, layout, play, run
from gbcore.cli.console import make_app, showing_replays

app = make_app(help="Play, inspect and test Game Boy and Game Boy Color programs.", no_args_is_help=True)
_long = showing_replays()
for command in (play.play, _long(run.run), _long(diff.diff), explore.explore, layout.layout, dap.dap):
    app.command()(command)


def main() -> None:
    """Run the command line."""
    app(prog_name="gbcore")
