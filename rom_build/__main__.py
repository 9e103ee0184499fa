"""`python -m rom_build`, which is what `isaac build` runs."""

import sys

from gbcore.errors import REFUSALS, explain
from rom_build.build import build

try:
    build()
except REFUSALS as error:
    sys.exit(explain(error))
