"""A numba type for sixteen float32 values that are worked on at once.

A hidden layer of ten units is too short for the compiler to vectorise by itself. With this type the perceptron's
loops are written as plain arithmetic, and LLVM maps them onto whatever vector registers the processor has.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 16
intrinsic: Any = extending.intrinsic  # Its own annotations count the typing context as an argument.
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


LANES = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), order))


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == LANES:
        return value
    number = context.cast(builder, value, kind, types.float32)
    return _shuffled(builder, builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0)), [0] * WIDTH)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, arguments[0])
    start = builder.mul(arguments[1], arguments[1].type(WIDTH))
    return builder.bitcast(cgutils.gep(builder, array.data, start), _VECTOR.as_pointer())


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """Row `index` of a contiguous float32 array, taken as rows of WIDTH."""
    return LANES(array, types.intp), lambda *call: call[1].load(_address(*call), align=4)


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, LANES), generate


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The number in every lane."""
    return LANES(number), lambda context, builder, _, arguments: _as_lanes(context, builder, arguments[0], number)


@intrinsic
def summed(typing: Any, value: Any) -> Any:
    """The sum of the lanes, in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total = arguments[0]
        for distance in (8, 4, 2, 1):
            total = builder.fadd(total, _shuffled(builder, total, [lane ^ distance for lane in range(WIDTH)]))
        return total

    return LANES(LANES), generate


@intrinsic
def clipped(typing: Any, value: Any, limit: Any) -> Any:
    """Within ±limit."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result, high = arguments[0], _as_lanes(context, builder, arguments[1], limit)
        for beyond, bound in ((">", high), ("<", builder.fneg(high))):
            result = builder.select(builder.fcmp_ordered(beyond, result, bound), bound, result)
        return result

    return LANES(LANES, limit), generate


def _define(operation: Any, instruction: str) -> None:
    """Arithmetic between lanes, or between lanes and a number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = (_as_lanes(context, builder, *each) for each in zip(arguments, signature.args, strict=True))
        return getattr(builder, instruction)(*operands, flags=["contract"])

    type_callable(operation)(lambda _: lambda left, right: LANES if LANES in (left, right) else None)
    for kinds in ((_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)):
        lower_builtin(operation, *kinds)(generate)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
