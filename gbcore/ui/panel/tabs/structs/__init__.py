"""The Structs tab: the live tree of the program's variables."""
