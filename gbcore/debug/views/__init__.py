"""The views of a machine that `gb.debug` hands out."""
