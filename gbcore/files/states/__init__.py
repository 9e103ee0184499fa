"""States: our own file, and those of other emulators."""
