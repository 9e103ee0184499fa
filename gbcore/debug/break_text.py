"""A break of any kind as one line, as a user types it: `read wHp if a == 3 hits 5 log x is {wX}`."""

import re

from gbcore.debug.breaks import KINDS, Break
from gbcore.errors import InvalidValueError

_LINE = re.compile(
    rf"(?:(?P<kind>{'|'.join(KINDS)})(?= |$))?(?P<where>.*?)"
    r"(?: if (?P<condition>.+?))?(?:(?<![-+*/%&|^<>=!(]) hits (?P<hits>[^|&]+?))?(?: log (?P<log>.*))?",
    re.DOTALL,
)
_NEED_NO_PLACE = ("mapper", "interrupt")


def parse_break(text: str) -> Break:
    """With no kind it is a break on code, and so is a kind with no place, since a function may be called `read`."""
    match = _LINE.fullmatch(text.strip())
    if not match or not match[0]:
        raise InvalidValueError("Say where to break, as in: player.asm:42 if a == 3")
    kind, where, condition, hits, log = (part.strip() for part in match.groups(""))
    if not where and kind not in _NEED_NO_PLACE:
        kind, where = "", kind
    return Break(kind or "code", where, condition, hits, log)


def format_break(spec: Break, where: str | None = None) -> str:
    """What `parse_break` reads. `where` may stand in for the break's own."""
    clauses = {"if": spec.condition, "hits": spec.hit_condition, "log": spec.log}
    words = [spec.kind * (spec.kind != "code"), spec.where if where is None else where]
    return " ".join(filter(None, [*words, *(f"{word} {text}" for word, text in clauses.items() if text)]))
