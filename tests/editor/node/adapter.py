"""`gbcore dap` as a script, since Microsoft's client starts a program with one argument."""

from gbcore.cli import app_of

app_of()(["dap"])
