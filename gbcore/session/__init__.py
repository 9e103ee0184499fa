"""A game being played, with no window: its saves, its slots and reloading.

A front end makes a `Session`, and calls its `run` and `poll` on each pass. `Slots` and a `Reloader` are made from it.
"""
