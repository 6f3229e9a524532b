"""Reads a condition from text such as `age >= 48 and smoking in ["15–20 a day", "over 20 a day"]`.

Python's parser does the reading, and nothing is ever evaluated. A name with spaces or signs goes in backticks.
"""

import ast
import math
import re

from analytics.errors import UserError
from analytics.study.condition import AllOf, AnyOf, Between, Condition, Known, OneOf

LONGEST_TEXT = 20_000
_SIGNS = {"≥": ">=", "≤": "<=", "≠": "!=", "=": "==", "−": "-", "AND": "and", "OR": "or", "NOT": "not"}
_TOKEN = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|“(?P<curly>[^”]*)”|`(?P<name>(?:``|[^`])+)`"""
    r"|[≥≤≠−]|(?<![<>=!])=(?!=)|\b(?:AND|OR|NOT)\b"
)
_MIRRORED: dict[type, type] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}


def parse(text: str) -> Condition:
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise UserError(f"A condition is a text of at most {LONGEST_TEXT:,} characters, such as age >= 48.")
    reader = _Reader()
    try:
        return reader.condition(ast.parse(_TOKEN.sub(reader.as_python, text).strip(), mode="eval").body)
    except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError):
        raise UserError(
            f'“{text[:200]}” is not a condition. Write it like age >= 48 and education == "university", '
            "with categories in quotes, and `backticks` around a name that has spaces or signs."
        ) from None


class _Reader:
    def __init__(self) -> None:
        self.quoted_names: dict[str, str] = {}

    def as_python(self, token: re.Match[str]) -> str:
        if token["name"]:
            stand_in = f"_quoted_name_{len(self.quoted_names)}"
            self.quoted_names[stand_in] = token["name"].replace("``", "`")
            return f" {stand_in} "
        return repr(token["curly"]) if token["curly"] is not None else token["text"] or _SIGNS[token[0]]

    def name(self, node: ast.Name) -> str:
        return self.quoted_names.get(node.id, node.id)

    def condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.Constant(value=bool(truth)):
                return AllOf(()) if truth else AnyOf(())
            case ast.BoolOp(op=op, values=parts):
                return (AllOf if isinstance(op, ast.And) else AnyOf).of(*map(self.condition, parts))
            case ast.UnaryOp(op=ast.Not(), operand=part):
                return ~self.condition(part)
            case ast.Call(func=ast.Name(id="known"), args=[ast.Name() as name]):
                return Known(self.name(name))
            case ast.Compare(
                left=low,
                ops=[ast.Lt() | ast.LtE() as lower, ast.Lt() | ast.LtE() as upper],
                comparators=[ast.Name() as name, high],
            ):
                included = isinstance(lower, ast.LtE), isinstance(upper, ast.LtE)
                return Between(self.name(name), _number(low), _number(high), *included)
            case ast.Compare(left=ast.Name() as name, ops=[op], comparators=[value]):
                return _comparison(self.name(name), type(op), value)
            case ast.Compare(left=value, ops=[op], comparators=[ast.Name() as name]):
                return _comparison(self.name(name), _MIRRORED.get(type(op), type(op)), value)
        raise ValueError


def _comparison(name: str, sign: type, value: ast.expr) -> Condition:
    match sign:
        case ast.Gt | ast.GtE:
            return Between(name, low=_number(value), includes_low=sign is ast.GtE)
        case ast.Lt | ast.LtE:
            return Between(name, high=_number(value), includes_high=sign is ast.LtE)
        case ast.NotEq | ast.NotIn:
            return ~_comparison(name, ast.Eq if sign is ast.NotEq else ast.In, value)
        case ast.In if isinstance(value, ast.List | ast.Tuple | ast.Set):
            return OneOf(name, tuple(str(ast.literal_eval(each)) for each in value.elts))
        case ast.Eq | ast.In if isinstance(category := ast.literal_eval(value), str):
            return OneOf(name, (category,))
        case ast.Eq:
            return Between(name, _number(value), _number(value), includes_high=True)
    raise ValueError


def _number(node: ast.expr) -> float:
    value = float(ast.literal_eval(node))
    if not math.isfinite(value):
        raise ValueError
    return value
