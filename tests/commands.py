"""Runs the `gbcore` command in this process."""

import inspect

from typer.testing import CliRunner

from gbcore.cli import app_of

app = app_of()
_OPTIONS = {"mix_stderr": False} if "mix_stderr" in inspect.signature(CliRunner).parameters else {}  # before click 8.2


def gbcore(*arguments):
    return CliRunner(**_OPTIONS).invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def refusal(*arguments):
    """The one line with which the command refuses."""
    result = gbcore(*arguments)
    assert (result.exit_code, result.stdout) == (2, ""), result.output
    (line,) = result.stderr.splitlines()
    return line
