"""Two instructions that compiled code needs and numba has no word for.

With plain loops in their place, the fast preset takes an eighth longer to extract, and `csk` over twice
as long to train.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

LANES = 16
"""Labels that are scored at once. Their weights for a feature fill a cache line."""


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [at])


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Ask the processor to start loading `array.flat[at]`."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, integer = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, integer, integer, integer])
        address = builder.bitcast(_address(context, builder, array, *arguments), pointer)
        for_reading, keep_near, as_data = integer(0), integer(3), integer(1)
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(function, [address, for_reading, keep_near, as_data])

    return numba.void(array, numba.int64), generate


@intrinsic
def add_scaled(_: Any, sums: Any, to: Any, weights: Any, start: Any, factor: Any) -> Any:
    """`sums[to:to + LANES] += factor * weights.flat[start:start + LANES]`, as vector instructions."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        def lanes(kind: Any, array: Any, at: Any) -> Any:
            vector = ir.VectorType(context.get_data_type(kind.dtype), LANES)
            return builder.bitcast(_address(context, builder, kind, array, at), vector.as_pointer())

        floats, first = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)(None)
        target, added = lanes(sums, *arguments[:2]), builder.load(lanes(weights, *arguments[2:4]), align=1)
        added = added if weights.dtype == numba.float32 else builder.sitofp(added, floats)
        factors = builder.insert_element(floats(None), arguments[4], ir.IntType(32)(0))
        scaled = builder.fmul(added, builder.shuffle_vector(factors, factors, first))
        builder.store(builder.fadd(builder.load(target, align=1), scaled), target, align=1)

    return numba.void(sums, numba.int64, weights, numba.int64, numba.float32), generate
