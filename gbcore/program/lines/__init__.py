"""Which line of source each byte of a program came from. `table.SourceLines` is the way in."""
