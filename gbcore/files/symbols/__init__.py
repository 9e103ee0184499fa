"""Symbol files: a parser for each toolchain's, and the table that they fill."""
