"""The cases that fail, each with its cause. Any other failure fails the run."""

KNOWN_FAILURES = {}
