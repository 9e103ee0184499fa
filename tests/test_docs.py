"""The examples in the README and the manual run.

A page's `python` blocks run in order, as one script, in an empty folder. A block of any language that is marked
`title="name"` is not run, but saved there under that name, so that later blocks can use it.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(?P<language>\w*)(?: title="(?P<title>[^"]+)")?\n(?P<text>.*?)^```$', re.MULTILINE | re.DOTALL)


def script_of(page):
    text = page.read_text(encoding="utf-8")
    steps = ["from pathlib import Path", "page = {'__name__': 'page'}"]
    for block in BLOCK.finditer(text):
        if block["title"]:
            steps.append(f"(file := Path({block['title']!r})).parent.mkdir(parents=True, exist_ok=True)")
            steps.append(f"file.write_text({block['text']!r}, encoding='utf-8')")
        elif block["language"] == "python":
            source = "\n" * text.count("\n", 0, block.start("text")) + block["text"]  # tracebacks give the page's line
            steps.append(f"exec(compile({source!r}, {str(page)!r}, 'exec'), page)")
    return "\n".join(steps)


@pytest.mark.parametrize("page", [page for page in PAGES if "exec(" in script_of(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    headless = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    command = [sys.executable, "-c", script_of(page)]
    result = subprocess.run(command, cwd=tmp_path, env=headless, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr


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
