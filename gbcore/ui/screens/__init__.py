"""The screens: the game, and the menus and dialogs that cover it."""
