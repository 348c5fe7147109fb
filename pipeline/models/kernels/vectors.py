"""A vector of 16 floats for the kernels, with + - * / and the functions below.

These are LLVM's own vector operations, which it lowers to AVX-512, AVX2, SSE or NEON. None is reordered or
fused, so every processor gets the same digits.

numba compiles a kernel again only when the kernel's own file changes. So each file that uses these names
the checksum of this one in a comment, and a test fails until an edit here is copied there.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

LANES = 16
# Options for a function that makes no array: numba then keeps no reference counts, which are slow.
UNCOUNTED: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
INLINED: dict[str, Any] = {**UNCOUNTED, "forceinline": True}

Blocks = tuple[int, ...]  # see `blocks`

intrinsic: Any = extending.intrinsic  # its declared type keeps the first argument, which callers omit
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INDICES = ir.VectorType(ir.IntType(32), LANES)
_ZEROS = ir.Constant(_FLOATS, [0.0] * LANES)


class _Vector(types.Type):
    pass


_vector = _Vector("Vector")
register_model(_Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _operation(result: Any, emit: Callable[..., Any], *operands: Any) -> Any:
    return result(*operands), lambda context, builder, signature, values: emit(builder, *values)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [index]), _FLOATS.as_pointer())


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """array.flat[index : index + 16]"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return _vector(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, vector), emit


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring array.flat[index] into the processor's cache."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, keep close, as data

    return types.void(array, types.intp), emit


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, _ZEROS, ir.Constant(_INDICES, lanes))


def _shift(builder: Any, vector: Any, by: int) -> Any:
    # Rotate, then zero: shuffling zeros in compiles to an instruction that stalls AMD processors.
    rotated = _shuffle(builder, vector, [(lane - by) % LANES for lane in range(LANES)])
    return builder.fmul(rotated, ir.Constant(_FLOATS, [float(lane >= by) for lane in range(LANES)]))


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(builder: Any, value: Any) -> Any:
        return _shuffle(builder, builder.insert_element(_ZEROS, value, cgutils.int32_t(0)), [0] * LANES)

    return _operation(_vector, emit, types.float32)


@intrinsic
def running_sum(_: Any, vector: Any) -> Any:
    def emit(builder: Any, value: Any) -> Any:
        for by in (1, 2, 4, 8):
            value = builder.fadd(value, _shift(builder, value, by))
        return value

    return _operation(_vector, emit, vector)


@intrinsic
def shifted(_: Any, vector: Any) -> Any:
    """Each lane takes the value of the one before; the first takes 0."""
    return _operation(_vector, lambda builder, value: _shift(builder, value, 1), vector)


@intrinsic
def spread_last(_: Any, vector: Any) -> Any:
    return _operation(_vector, lambda builder, value: _shuffle(builder, value, [LANES - 1] * LANES), vector)


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def emit(builder: Any, value: Any) -> Any:
        for by in (8, 4, 2, 1):
            value = builder.fadd(value, _shuffle(builder, value, [lane ^ by for lane in range(LANES)]))
        return builder.extract_element(value, cgutils.int32_t(0))

    return _operation(types.float32, emit, vector)


@intrinsic
def larger(_: Any, left: Any, right: Any) -> Any:
    """Of each pair of lanes."""
    return _operation(
        _vector, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b), left, right
    )


@intrinsic
def count_below(_: Any, vector: Any, limits: Any) -> Any:
    def emit(builder: Any, values: Any, bounds: Any) -> Any:
        mask = builder.bitcast(builder.fcmp_ordered("<", values, bounds), ir.IntType(LANES))
        return builder.ctpop(builder.zext(mask, cgutils.intp_t))

    return _operation(types.intp, emit, vector, limits)


def _define(symbol: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return _operation(_vector, lambda builder, a, b: getattr(builder, instruction)(a, b), left, right)

    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _vector else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def padded(columns: int) -> int:
    """Rounded up to whole vectors."""
    return -(-columns // LANES) * LANES


def blocks(columns: int) -> Blocks:
    """A tuple with an item for each vector in a row.

    numba compiles a kernel for each length of tuple, and so can unroll the loops over a row.
    """
    return (0,) * (columns // LANES)


def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """A vector that straddles two cache lines loads at half the speed."""
    buffer = np.zeros(rows * columns + LANES, np.float32)
    skip = -buffer.ctypes.data % (4 * LANES) // 4
    return buffer[skip : skip + rows * columns].reshape(rows, columns)


def side_by_side(*matrices: np.ndarray) -> np.ndarray:
    """One float32 matrix of their columns, each padded with zeros to whole vectors."""
    starts = np.cumsum([0, *(padded(matrix.shape[1]) for matrix in matrices)])
    joined = aligned_zeros(len(matrices[0]), starts[-1])
    for matrix, start in zip(matrices, starts, strict=False):
        joined[:, start : start + matrix.shape[1]] = matrix
    return joined
