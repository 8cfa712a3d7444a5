"""Sixteen float32s that a kernel adds or multiplies at once.

Sweeps over hands in order of strength cannot be vectorised, but sixteen of them can run side by
side. The compiler does not do that reliably for so short a loop, so the vector type is spelt out.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from solvers.kernels import kernel

WIDTH = 16

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_ROWS = types.Array(types.float32, 2, "C")

# Callers leave out the first argument, which a type checker cannot know.
_intrinsic: Callable[[Callable[..., Any]], Any] = intrinsic


class _Lanes(types.Type):
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(partial(models.PrimitiveModel, be_type=_VECTOR))


def _address(context: Any, builder: Any, rows: Any, row: Any, column: Any = None) -> Any:
    """Point to a row's lanes. With no column, the rows are taken to be `WIDTH` long."""
    array = context.make_array(_ROWS)(context, builder, rows)
    if column is None:
        offset = builder.mul(row, cgutils.intp_t(WIDTH))
    else:
        offset = builder.add(builder.mul(row, builder.extract_value(array.shape, 1)), column)
    return builder.bitcast(builder.gep(array.data, [offset]), _VECTOR.as_pointer())


def _emit_load(context: Any, builder: Any, _: Any, given: Any) -> Any:
    return builder.load(_address(context, builder, *given), align=4, typ=_VECTOR)


def _emit_store(context: Any, builder: Any, _: Any, given: Any) -> None:
    builder.store(given[-1], _address(context, builder, *given[:-1]), align=4)


@_intrinsic
def load(_: Any, rows: Any, row: Any) -> Any:
    """Load one row of an array [rows, WIDTH], the reverse of `store`."""
    return _LANES(_ROWS, types.intp), _emit_load


@_intrinsic
def store(_: Any, rows: Any, row: Any, lanes: Any) -> Any:
    return types.void(_ROWS, types.intp, _LANES), _emit_store


@_intrinsic
def _load_from(_: Any, rows: Any, row: Any, column: Any) -> Any:
    return _LANES(_ROWS, types.intp, types.intp), _emit_load


@_intrinsic
def _store_to(_: Any, rows: Any, row: Any, column: Any, lanes: Any) -> Any:
    return types.void(_ROWS, types.intp, types.intp, _LANES), _emit_store


@_intrinsic
def _transpose(_: Any, source: Any, source_row: Any, target: Any, target_row: Any) -> Any:
    """Transpose a square of `WIDTH` rows, by riffling its two halves together four times."""

    def emit(context: Any, builder: Any, _: Any, given: Any) -> None:
        def nth(first: Any, step: int) -> Any:
            return builder.add(first, cgutils.intp_t(step))

        half, order = WIDTH // 2, np.arange(2 * WIDTH).reshape(2, WIDTH).T.reshape(2, WIDTH)
        masks = [ir.VectorType(cgutils.int32_t, WIDTH)(mask) for mask in order.tolist()]
        square = [
            _emit_load(context, builder, _, (given[0], nth(given[1], n))) for n in range(WIDTH)
        ]
        for _ in range(4):
            pairs = zip(square[:half], square[half:], strict=True)
            square = [builder.shuffle_vector(*pair, mask) for pair in pairs for mask in masks]
        for n, lanes in enumerate(square):
            _emit_store(context, builder, _, (given[2], nth(given[3], n), lanes))

    return types.void(_ROWS, types.intp, _ROWS, types.intp), emit


@_intrinsic
def all_of(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), given[0], cgutils.int32_t(0))
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, WIDTH)(None))

    return _LANES(types.float32), emit


def _teach(operation: Callable[..., Any], instruction: str) -> None:
    @_intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
            return getattr(builder, instruction)(*given, flags=["contract"])

        return _LANES(_LANES, _LANES), emit

    def choose(left, right):  # type: ignore[no-untyped-def]  # numba compares the signatures
        return (lambda left, right: apply(left, right)) if left == right == _LANES else None

    overload(operation)(choose)


_teach(operator.add, "fadd")
_teach(operator.sub, "fsub")
_teach(operator.mul, "fmul")


@kernel()
def zeros(rows: int) -> np.ndarray:
    """Make zeros [rows, WIDTH] with each row in one cache line, which halves a load's time."""
    spare = np.zeros((rows + 1) * WIDTH, np.float32)
    first = -np.intp(spare.ctypes.data) // spare.itemsize % WIDTH
    return spare[first : first + rows * WIDTH].reshape(rows, WIDTH)


@kernel()
def side_by_side(array: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Lay these rows side by side as [columns, WIDTH], one a lane. Any beyond are left out."""
    columns, count = array.shape[1], min(len(rows), WIDTH)
    lanes, whole = zeros(columns), columns - columns % WIDTH
    for first in range(0, whole, WIDTH):
        for lane in range(count):
            store(lanes, first + lane, _load_from(array, rows[lane], first))
        _transpose(lanes, first, lanes, first)
    for lane in range(count):
        for column in range(whole, columns):
            lanes[column, lane] = array[rows[lane], column]
    return lanes


@kernel()
def put_back(lanes: np.ndarray, scales: np.ndarray, array: np.ndarray, rows: np.ndarray) -> None:
    """Undo `side_by_side`, with each row multiplied by its scale."""
    columns, count = array.shape[1], min(len(rows), WIDTH)
    square, whole = zeros(WIDTH), columns - columns % WIDTH
    for first in range(0, whole, WIDTH):
        _transpose(lanes, first, square, 0)
        for lane in range(count):
            _store_to(array, rows[lane], first, all_of(scales[lane]) * load(square, lane))
    for lane in range(count):
        for column in range(whole, columns):
            array[rows[lane], column] = np.float32(scales[lane]) * lanes[column, lane]


@kernel()
def multiply(matrix: np.ndarray, lanes: np.ndarray, product: np.ndarray) -> None:
    """Multiply lanes by a square matrix whose side is a multiple of six.

    With so few lanes BLAS spends longer in repacking the matrix than in multiplying.
    """
    # Six sums at once keep the multipliers busy. More would not fit in AVX2's registers.
    for row in range(0, len(matrix), 6):
        a = b = c = d = e = f = all_of(0)
        for column in range(len(matrix)):
            x, by = load(lanes, column), matrix[row : row + 6, column]
            a, b = a + all_of(by[0]) * x, b + all_of(by[1]) * x
            c, d = c + all_of(by[2]) * x, d + all_of(by[3]) * x
            e, f = e + all_of(by[4]) * x, f + all_of(by[5]) * x
        for offset, total in enumerate((a, b, c, d, e, f)):
            store(product, row + offset, total)
