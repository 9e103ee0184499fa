"""The pytest plugin: regression tests on snapshots of a game's memory."""
