"""What the parts of an expression stand for, as terms that the core evaluates."""

from __future__ import annotations

from typing import TypeAlias

from gbcore.core._core import Formula

MAX_TERMS = 4096

Terms: TypeAlias = tuple[tuple[str, int, int | None], ...]
"""The steps of a `Formula`, each after its operands."""


def term(name: str, *operands: Terms | int, number: int = 0, bank: int | None = None) -> Terms:
    """One step, after its operands."""
    terms = [step for operand in operands for step in (constant(operand) if isinstance(operand, int) else operand)]
    if len(terms) > MAX_TERMS:
        raise ValueError("the expression is too involved")
    return (*terms, (name, number, bank))


def constant(number: int) -> Terms:
    return (("number", number, None),)


def constant_value(terms: Terms) -> int | None:
    """The value of terms that read nothing."""
    formula = Formula(terms)
    return formula.evaluate() if formula.is_constant else None


def bits(terms: Terms, shift: int, width: int) -> Terms:
    return term("&", term(">>", terms, shift), (1 << width) - 1)


class Operand:
    """A whole number. If it is used as an address, that is in `bank`, or with None in the bank that is mapped."""

    is_variable = False
    """Whether its number is what is stored at its address."""

    def __init__(self, name: str, terms: Terms | int = (), bank: int | None = None, *, is_truth: bool = False) -> None:
        self.name, self.bank, self.is_truth = name, bank, is_truth
        self._terms = constant(terms) if isinstance(terms, int) else terms

    def number(self) -> Terms:
        return self._terms

    def order(self) -> Terms | None:
        """For a real number, an integer that compares as it does."""
        return None

    def address(self) -> Terms | None:
        """Where it is, for a variable."""
        return None

    def member(self, name: str) -> Operand:
        raise ValueError(f"{self.name} has no member {name!r}")

    def item(self, index: Terms) -> Operand:
        raise ValueError(f"{self.name} is not an array")

    def target(self) -> Operand:
        """What it points to."""
        return Byte(f"[{self.name}]", self.number(), self.bank)


class Label(Operand):
    """An address with a name, but no type."""

    def address(self) -> Terms:
        return self._terms

    def item(self, index: Terms) -> Operand:
        return Byte(self.name, term("+", self._terms, index), self.bank)


class Byte(Label):
    """The byte at an address."""

    is_variable = True

    def number(self) -> Terms:
        return term("read", self._terms, number=1, bank=self.bank)
