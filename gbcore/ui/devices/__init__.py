"""What the window talks to: the display, the speaker, the keyboard and controllers."""
