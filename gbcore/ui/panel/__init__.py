"""The panel beside the game. Each of its pages is in `tabs`."""
