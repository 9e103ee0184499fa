"""The files that users bring and keep, parsed at the edge."""
