"""Turns an expression into terms, with every name looked up."""

import struct

from gbcore.program.expressions.operands import Byte, Operand, Terms, constant, term
from gbcore.program.expressions.syntax import Expression, Node


class Scope:
    """Gives names their meaning."""

    parentheses_read = False
    """Whether `(hl)` is the byte at HL, as in BGB's messages."""

    def name(self, name: str) -> Operand:
        """What a name stands for. Raises `ValueError` if nothing."""
        raise NotImplementedError

    def path(self, path: str) -> Operand | None:
        """What names joined by dots stand for as a whole, if anything."""
        return None

    def beside(self, left: Operand, right: Node) -> Operand | None:
        """What `right` stands for when it is compared with `left`, if not the same as elsewhere."""
        return None

    def compile(self, expression: Expression) -> Operand:
        """Raises `ValueError` for a name that is not there, or is used wrongly."""
        try:
            return self.operand(expression.tree)
        except RecursionError:
            raise ValueError("the expression nests too deeply") from None

    def operand(self, node: Node) -> Operand:
        kind, text, parts = node.kind, node.text, node.parts
        match kind:
            case "number":
                return Operand(text, int(node.value), node.bank)
            case "real":
                return _Real(text, float(node.value))
            case "name":
                return self.name(str(node.value))
            case "member":
                whole = self.path(node.path) if node.path else None
                return whole or self.operand(parts[0]).member(str(node.value))
            case "item":
                return self.operand(parts[0]).item(self.operand(parts[1]).number())
            case "group" if not self.parentheses_read or parts[0].kind in ("comparison", "and", "or", "not"):
                return self.operand(parts[0])
            case "group" | "memory":
                return self._contents(parts[0])
            case "target":
                return self.operand(parts[0]).target()
            case "address":
                if (address := (variable := self.operand(parts[0])).address()) is None:
                    raise ValueError(f"{parts[0].text} has no address")
                return Operand(text, address, variable.bank)
            case "comparison":
                return Operand(text, self._comparison(node), is_truth=True)
        first = self.operand(parts[0])
        if kind == "negative" and isinstance(first, _Real):
            return _Real(text, -first.value)
        rest = [(kind == "&" and self.beside(first, part)) or self.operand(part) for part in parts[1:]]
        terms = _operation(kind, first.number(), *(each.number() for each in rest))
        return Operand(text, terms, is_truth=kind in ("not", "and", "or"))

    def as_address(self, node: Node) -> Operand:
        """As in assembly, the names in a sum stand for where they are."""
        if node.kind == "group" and not self.parentheses_read:
            return self.as_address(node.parts[0])
        if node.kind in ("+", "-"):
            left, right = map(self.as_address, node.parts)
            bank = right.bank if left.bank is None else left.bank
            return Operand(node.text, term(node.kind, left.number(), right.number()), bank)
        operand = self.operand(node)
        if node.kind in ("name", "member", "item") and (address := operand.address()):
            return Operand(node.text, address, operand.bank)
        return Operand(node.text, operand.number(), operand.bank if node.kind in ("number", "address") else None)

    def _contents(self, node: Node) -> Operand:
        if node.kind in ("name", "member", "item") and (variable := self.operand(node)).is_variable:
            return variable
        address = self.as_address(node)
        return Byte(f"[{node.text}]", address.number(), address.bank)

    def _comparison(self, node: Node) -> Terms:
        left = self.operand(node.parts[0])
        tests: Terms = ()
        for sign, part in zip(str(node.value).split(), node.parts[1:], strict=True):
            right = self.beside(left, part) or self.operand(part)
            a, b = map(_order, (left, right)) if left.order() or right.order() else (left.number(), right.number())
            test = term("==", a, b) if sign in ("==", "!=") else term("<", *((a, b) if sign in ("<", ">=") else (b, a)))
            test = term("==", test, 0) if sign in ("!=", "<=", ">=") else test
            left, tests = right, term("&", tests, test) if tests else test
        return tests


def _order(operand: Operand) -> Terms:
    return operand.order() or term("order_integer", operand.number())


def _operation(kind: str, first: Terms, *rest: Terms) -> Terms:
    match kind:
        case "positive":
            return first
        case "negative":
            return term("-", 0, first)
        case "inverse":
            return term("^", first, -1)
        case "not":
            return term("==", first, 0)
        case "choice":
            return term("choose", first, *rest)
        case "and" | "or":
            falsehoods = (term("==", each, 0) for each in (first, *rest))
            return term("==", term("|" if kind == "and" else "&", *falsehoods), 0)
    return term(kind, first, *rest)


class _Real(Operand):
    def __init__(self, name: str, value: float) -> None:
        super().__init__(name)
        self.value = value

    def number(self) -> Terms:
        raise ValueError(f"{self.name} is not a whole number, so it can only be compared")

    def order(self) -> Terms:
        magnitude: int = struct.unpack("<q", struct.pack("<d", abs(self.value)))[0]
        return constant(-magnitude if self.value < 0 else magnitude)
