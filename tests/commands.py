"""Runs the `gbcore` command in this process."""

from typer.testing import CliRunner

from gbcore.cli import app


def gbcore(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def refusal(*arguments):
    """The one line with which the command refuses."""
    result = gbcore(*arguments)
    assert (result.exit_code, result.stdout) == (2, ""), result.output
    (line,) = result.stderr.splitlines()
    return line
