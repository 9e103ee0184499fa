"""Types and variables guessed from the symbols, for a program with no layout file."""
