"""The manual's pages, and the blocks of code in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(?P<language>\w*)(?: title="(?P<title>[^"]+)")?\n(?P<text>.*?)^```$', re.MULTILINE | re.DOTALL)


def blocks_of(page):
    return list(BLOCK.finditer(page.read_text(encoding="utf-8")))


def save_titled(page, folder):
    """Write each block that is marked `title="name"` to a file of that name."""
    for block in blocks_of(page):
        if block["title"]:
            (file := folder / block["title"]).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block["text"], encoding="utf-8")
