"""The game's sources, and the build that turns them into the ROM in `isaac`."""
