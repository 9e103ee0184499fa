"""What every reader of people's text files needs."""

import codecs
import os
from collections.abc import Iterable

from gbcore.errors import Error
from gbcore.files.disk import read_bytes


def read_text(path: str | os.PathLike[str], kind: str, error: type[Error], limit: int) -> str:
    """The text of a `kind` file of at most `limit` bytes, with every line ending as `\\n`; else raise `error`."""
    return text_of(read_bytes(path, limit, f"a {kind} file", error), path, kind, error)


def text_of(data: bytes, path: str | os.PathLike[str], kind: str, error: type[Error]) -> str:
    """As `read_text`, for a file that has been read."""
    if "\0" in (text := decode_text(data)):
        raise error(f"{path} is not text; if it is a {kind} file, save it as UTF-8.")
    return text


def decode_text(data: bytes) -> str:
    """UTF-8, or the UTF-16 that a byte-order mark announces, with every line ending as `\\n`.

    A byte of an older encoding becomes U+FFFD, which a comment may hold and no name of our formats can.
    """
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def did_you_mean(name: str, names: Iterable[str]) -> str:
    """The end of a sentence that offers the nearest of `names`, or "" if none is near."""
    import difflib
    import heapq

    # Comparing is slow, so a long list is first cut to the names that share the most pairs of letters.
    wanted = name[:200].lower()
    pairs = {wanted[i : i + 2] for i in range(len(wanted))}
    folded = {each.lower(): each for each in names}
    likely = heapq.nlargest(200, folded, lambda each: sum(map(each.__contains__, pairs)) - abs(len(each) - len(wanted)))
    near = difflib.get_close_matches(wanted, likely, 1, 0.5)
    return f"; did you mean {folded[near[0]]!r}?" if near else ""
