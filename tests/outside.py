"""Where the ROMs that are not ours are kept."""

import os
from pathlib import Path

from platformdirs import user_cache_path

ROMS = Path(os.environ.get("GBCORE_ROMS") or user_cache_path() / "gbcore-roms")
"""Holds each repository under its own name. `make roms` fills it."""
