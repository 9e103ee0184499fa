from pathlib import Path

import pytest
from hypothesis import given, strategies

from gbcore import Replay
from gbcore.files.symbols.table import load_symbols
from gbcore.files.text import decode_text
from gbcore.structs import load_layout
from gbcore.structs.snapshot import Snapshot

SAMPLES = Path(__file__).parent.parent / "samples"
FORMATS = {
    "replay": ("60 a\n61-70 b\n", "#", Replay.load),
    "snapshot": ((SAMPLES / "version1.wram").read_text(), "#", Snapshot.load),
    "layout": ((SAMPLES / "version1.layout.toml").read_text(), "#", lambda path: list(load_layout(path).types)),
    "symbols": ("00:c000 wHp\n", ";", lambda path: dict(load_symbols(path).labels)),
}
SAVED = {
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "notepad": lambda text: text.encode("cp1252"),
    "appended": lambda text: b"\xef\xbb\xbf" + text.encode("cp1252"),
}


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("saved", SAVED)
def test_text_as_windows_saves_it_reads_the_same(tmp_path, kind, saved):
    text, comment, load = FORMATS[kind]
    (tmp_path / "clean").write_text(text)
    (tmp_path / "saved").write_bytes(SAVED[saved](f"{comment} © café\n{text}"))
    assert load(tmp_path / "saved") == load(tmp_path / "clean")


@given(strategies.text(strategies.characters(codec="utf-8", exclude_characters="\r\ufeff")))
def test_utf8_is_never_misread(text):
    assert decode_text(text.encode()) == text
