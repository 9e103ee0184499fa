"""The cases that are known to fail. Each file in known_failures/ has groups of names, each under a `# reason`."""

import re
from pathlib import Path

FOLDER = Path(__file__).with_name("known_failures")
AREAS = {"sound": r"apu|sound|[/_-]ch[1-4]", "cartridge": r"mbc", "console": r""}
"""A case belongs to the first area whose pattern is in its name."""


def read(suite, folder=FOLDER):
    """The reason for each known failure of a suite, by name."""
    reasons = {}
    for path in sorted(folder.glob(f"{suite}-*.txt")):
        for group in filter(None, path.read_text(encoding="utf-8").strip().split("\n\n")):
            heading, *names = group.splitlines()
            if not heading.startswith("# "):
                raise ValueError(f"{path}: the group that starts with {heading} needs a `# reason` line above it.")
            reasons |= dict.fromkeys(names, heading.removeprefix("# "))
    return reasons


def write(suite, reasons, folder=FOLDER):
    files = {area: {} for area in AREAS}
    for name, reason in sorted(reasons.items()):
        area = next(area for area, pattern in AREAS.items() if re.search(pattern, name))
        files[area].setdefault(reason, []).append(name)
    for area, groups in files.items():
        path = folder / f"{suite}-{area}.txt"
        if groups:
            text = "\n\n".join("\n".join([f"# {reason}", *groups[reason]]) for reason in sorted(groups))
            path.write_text(text + "\n", encoding="utf-8", newline="\n")
        else:
            path.unlink(missing_ok=True)
