"""Derived variables, such as `weight / (height / 100) ^ 2`. Python's parser reads them, and nothing is evaluated."""

import ast
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from analytics.errors import UserError
from analytics.study.condition import Condition
from analytics.study.recipes import NO_YES

LONGEST_FORMULA = 1_000
_TOKEN = re.compile(r"`([^`]+)`|[\^×−÷²]")
_SIGNS = {"^": "**", "×": "*", "−": "-", "÷": "/", "²": "**2"}
_COMPARES = re.compile(r"[<>=≤≥≠]|\b(in|known)\b")
_OPERATORS = {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide, ast.Pow: np.power}
_OF_ONE = {"log": np.log, "log10": np.log10, "exp": np.exp, "sqrt": np.sqrt, "abs": np.abs}
_OF_SEVERAL: dict[str, Any] = {"min": np.min, "max": np.max, "mean": np.mean}

Lookup = Callable[[str], Any]


def compute(formula: str, column: Lookup) -> Any:
    """Numbers for arithmetic, and no or yes for a condition. A missing ingredient or an undefined result is missing."""
    if _COMPARES.search(_TOKEN.sub("", formula)):
        condition = Condition.parse(formula)
        truth = condition.test(pd.DataFrame({name: column(name) for name in condition.variables}))
        values = pd.Categorical.from_codes(truth.to_numpy("int8", na_value=-1), NO_YES)
    else:
        values = _arithmetic(formula, column)
    if not np.ndim(values) or not len(values):
        raise UserError(f"The formula “{formula}” uses no variable.")
    return values


def _arithmetic(formula: str, column: Lookup) -> np.ndarray:
    quoted: dict[str, str] = {}

    def as_python(token: re.Match[str]) -> str:
        if not token[1]:
            return _SIGNS[token[0]]
        quoted[stand_in := f"_quoted_{len(quoted)}"] = token[1]
        return stand_in

    def numbers(name: str) -> np.ndarray:
        values = column(name := quoted.get(name, name))
        try:
            return np.asarray(pd.Series(values).astype(float))
        except ValueError:
            raise UserError(f"“{name}” holds categories, so a formula can't calculate with it.") from None

    try:
        if len(formula) > LONGEST_FORMULA:
            raise SyntaxError
        with np.errstate(all="ignore"):
            values = _value(ast.parse(_TOKEN.sub(as_python, formula).strip(), mode="eval").body, numbers)
    except (SyntaxError, RecursionError, MemoryError, OverflowError):
        raise UserError(
            f"“{formula[:200]}” is not a formula. Write it like weight / (height / 100) ^ 2, with + − * / ^ and "
            f"{', '.join([*_OF_ONE, *_OF_SEVERAL])}, and `backticks` around a name that has spaces or signs."
        ) from None
    return np.where(np.isfinite(values), values, np.nan)


def _value(node: ast.expr, numbers: Lookup) -> Any:
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.Name(id=name):
            return numbers(name)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, numbers)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            first, second = _value(left, numbers), _value(right, numbers)
            return np.where(np.isnan(first + second), np.nan, _OPERATORS[type(op)](first, second))
        case ast.Call(func=ast.Name(id=name), args=[only], keywords=[]) if name in _OF_ONE:
            return _OF_ONE[name](_value(only, numbers))
        case ast.Call(func=ast.Name(id=name), args=[_, _, *_] as parts, keywords=[]) if name in _OF_SEVERAL:
            return _OF_SEVERAL[name](np.broadcast_arrays(*(_value(part, numbers) for part in parts)), axis=0)
    raise SyntaxError
