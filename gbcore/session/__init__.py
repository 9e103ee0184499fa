"""A game being played, with no window: its saves, its slots and reloading."""
