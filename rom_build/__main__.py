"""`python -m rom_build`, which is what `isaac build` runs."""

import sys

from gbcore.errors import Error
from rom_build.build import build

try:
    build()
except (Error, OSError) as error:
    sys.exit(str(error))
