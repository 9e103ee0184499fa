"""`python -m gbcore`, the same as the `gbcore` command."""

from gbcore.cli import main

if __name__ == "__main__":
    main()
