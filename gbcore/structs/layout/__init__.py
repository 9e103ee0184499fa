"""The layout file, in which a user declares a program's types and variables."""
