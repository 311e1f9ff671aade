"""Rows of 32 numbers that compiled code holds in vector registers.

The network is made of them. Numba has no such type, and its loops are several times slower.
Each function here is written twice: for NumPy, which defines it, and for the compiler.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model
from numpy.typing import DTypeLike, NDArray

CHANNELS = 32
ROW_BYTES = 4 * CHANNELS
Row = NDArray[Any]
"""It has +, - and *, and * by a number on its right. As 1,024 bits it has & and |."""


def new_rows(shape: tuple[int, ...], kind: DTypeLike = np.float32) -> NDArray[Any]:
    """Zeros that start on a cache line, with a last axis of one row."""
    size = int(np.prod(shape)) * ROW_BYTES
    memory = np.zeros(size + ROW_BYTES, np.uint8)
    start = -memory.ctypes.data % ROW_BYTES
    return memory[start : start + size].view(kind).reshape(*shape, -1)


def load(rows: NDArray[Any], index: int) -> Row:
    """The row at this index, as if the array had only two axes."""
    return np.array(rows.reshape(-1, ROW_BYTES // rows.itemsize)[index])


def store(rows: NDArray[Any], index: int, row: Row) -> None:
    rows.reshape(-1, ROW_BYTES // rows.itemsize)[index] = row


def filled(number: float) -> Row:
    return np.full(CHANNELS, number, np.float32)


def larger(one: Row, other: Row) -> Row:
    return np.asarray(np.maximum(one, other))


def if_positive(test: Row, row: Row) -> Row:
    return np.where(test > 0, row, np.float32(0))


def total(row: Row) -> float:
    return float(row.sum())


class _RowType(types.Type):
    pass


_ROW = _RowType("Row")
_FLOATS = ir.VectorType(ir.FloatType(), CHANNELS)
_BITS = ir.VectorType(ir.IntType(32), CHANNELS)
_FAST = ("fast",)


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)  # type: ignore[no-untyped-call]


def _define(function: Any, kinds: tuple[Any, ...], result: Any, build: Callable[..., Any]) -> None:
    """Teach the compiler a function. `build` gets numbers as rows, and arrays as row pointers."""

    @infer_global(function)  # type: ignore[no-untyped-call]
    class Typing(AbstractTemplate):
        def generic(self, given: Any, named: Any) -> Any:
            fits = len(given) == len(kinds) and all(map(isinstance, given, kinds))
            in_order = all(getattr(each, "layout", "C") == "C" for each in given)
            return signature(result, *given) if fits and in_order else None  # type: ignore[no-untyped-call]

    @lower_builtin(function, *kinds)  # type: ignore[no-untyped-call, untyped-decorator]
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        def converted(wanted: Any, kind: Any, value: Any) -> Any:
            if wanted is types.Array:
                data = context.make_array(kind)(context, builder, value).data
                return builder.bitcast(data, _FLOATS.as_pointer())
            if wanted is types.Number:
                number = context.cast(builder, value, kind, types.float32)
                first = builder.insert_element(_FLOATS(ir.Undefined), number, ir.IntType(32)(0))
                return builder.shuffle_vector(first, first, _BITS(None))
            return context.cast(builder, value, kind, types.intp) if kind != _ROW else value

        built = build(builder, *map(converted, kinds, call.args, values))
        return context.get_dummy_value() if result == types.none else built


def _load(builder: Any, rows: Any, index: Any) -> Any:
    return builder.load(builder.gep(rows, [index]), align=4)


def _store(builder: Any, rows: Any, index: Any, row: Any) -> None:
    builder.store(row, builder.gep(rows, [index]), align=4)


def _larger(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other), one, other)


def _if_positive(builder: Any, test: Any, row: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, _FLOATS(None)), row, _FLOATS(None))


def _total(builder: Any, row: Any) -> Any:
    kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _FLOATS])
    name = f"llvm.vector.reduce.fadd.v{CHANNELS}f32"
    add_up = cgutils.get_or_insert_function(builder.module, kind, name)  # type: ignore[no-untyped-call]
    return builder.call(add_up, [ir.FloatType()(0), row], fastmath=_FAST)


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, one, other: getattr(builder, name)(one, other, flags=_FAST)


def _bitwise(name: str) -> Callable[..., Any]:
    return lambda builder, *rows: builder.bitcast(
        getattr(builder, name)(*(builder.bitcast(row, _BITS) for row in rows)), _FLOATS
    )


_define(load, (types.Array, types.Integer), _ROW, _load)
_define(store, (types.Array, types.Integer, _RowType), types.none, _store)
_define(filled, (types.Number,), _ROW, lambda builder, row: row)
_define(larger, (_RowType, _RowType), _ROW, _larger)
_define(if_positive, (_RowType, _RowType), _ROW, _if_positive)
_define(total, (_RowType,), types.float32, _total)
_define(operator.add, (_RowType, _RowType), _ROW, _arithmetic("fadd"))
_define(operator.sub, (_RowType, _RowType), _ROW, _arithmetic("fsub"))
_define(operator.mul, (_RowType, _RowType), _ROW, _arithmetic("fmul"))
_define(operator.mul, (_RowType, types.Number), _ROW, _arithmetic("fmul"))
_define(operator.and_, (_RowType, _RowType), _ROW, _bitwise("and_"))
_define(operator.or_, (_RowType, _RowType), _ROW, _bitwise("or_"))
