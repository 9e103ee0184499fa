"""The views of a machine that `gb.debug` hands out. Each is imported when it is first used."""
