"""The panel beside the game, and what it draws over and under the picture."""
