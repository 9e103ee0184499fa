"""The manual names only what is there."""

import re

import pytest

from tests.manual.pages import BLOCK, PAGES, ROOT


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!\w+:|#)([^)#\s]+)", re.sub(r"`[^`\n]*`", "", prose))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_guides_name_files_that_exist(page):
    names = re.findall(r"`([a-z_]+/[\w./-]*)`", BLOCK.sub("", (ROOT / page).read_text(encoding="utf-8")))
    missing = {name for name in names if not any((base / name).exists() for base in (ROOT, ROOT / "gbcore"))}
    assert names and missing <= {"gbcore/ui/panel/tabs/clock.py"}  # which the reader writes


def test_the_architecture_draws_every_package():
    tree = BLOCK.search((ROOT / "docs/architecture.md").read_text(encoding="utf-8"))["text"].split()
    entries = [path.name + "/" * path.is_dir() for path in (ROOT / "gbcore").glob("[a-z]*") if path.name != "py.typed"]
    assert [entry for entry in entries if entry not in tree] == []


def test_the_common_problems_quote_real_messages():
    rows = re.findall(r"^\| ([^|]*)\|", (ROOT / "docs/problems.md").read_text(encoding="utf-8"), re.MULTILINE)
    quoted = [text for row in rows for text in re.findall(r'"([^"]+)"', row)]
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "gbcore").rglob("*.py"))
    assert len(quoted) > 10 and [text for text in quoted if text not in source] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", BLOCK.sub("", path.read_text(encoding="utf-8")), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\(([\w./-]*)#([^)]+)\)", BLOCK.sub("", page.read_text(encoding="utf-8")))
    assert [link for link in links if link[1] not in anchors(page.parent / link[0] if link[0] else page)] == []
