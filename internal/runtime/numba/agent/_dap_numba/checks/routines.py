"""Says what an operator or a call does to whole arrays.

Numba's own routines are not checked inside, so their effects are listed here. Any other may have written anything.
"""

from __future__ import annotations

import enum
from typing import Any

import numpy as np
from numba.core import types
from numba.np.ufunc.dufunc import DUFunc


class Effect(enum.Enum):
    NONE = "looks only at its shape, or makes a view"
    COPIES = "reads every element, and computes nothing from them"
    USES = "reads every element"
    WRITES = "writes every element"
    UPDATES = "reads and writes every element"
    UNKNOWN = "may write any of its memory"


_NAMES = {
    Effect.NONE: """
        len enumerate zip iter isinstance type shape size ndim empty empty_like zeros_like ones_like full_like
        reshape ravel view transpose swapaxes moveaxis expand_dims atleast_1d atleast_2d atleast_3d broadcast_to
        asarray ascontiguousarray asfortranarray flip flipud fliplr split array_split hsplit vsplit dsplit
        as_strided sliding_window_view real imag iscomplexobj isrealobj
    """,
    Effect.COPIES: "copy flatten astype array concatenate stack hstack vstack dstack column_stack append repeat roll",
    Effect.USES: """
        sum prod mean average var std min max amin amax argmin argmax ptp median percentile quantile cumsum cumprod
        nansum nanprod nanmean nanvar nanstd nanmin nanmax nanmedian nonzero count_nonzero flatnonzero argwhere
        dot vdot outer kron cross convolve correlate cov corrcoef diff argsort sort unique bincount histogram
        norm inv pinv solve lstsq det slogdet qr svd eig eigvals abs round around clip array_equal allclose isclose
        print
    """,
}
_EFFECTS = {name: effect for effect, names in _NAMES.items() for name in names.split()}
_METHODS = {**_EFFECTS, "fill": Effect.WRITES, "sort": Effect.UPDATES}
# The position of the argument that takes the result, which some take by name too.
_OUTPUTS = {"dot": 2, "round": 2, "around": 2, "clip": 3}
_OWN_MODULES = ("builtins", "math", "cmath", "_operator", "random", "_heapq", "numpy", "numba")
MAKERS_OF_UNSET = {np.empty: "np.empty", np.empty_like: "np.empty_like"}


def is_ufunc(callee: Any) -> bool:
    return isinstance(callee, (np.ufunc, DUFunc))


def is_numbas(callee: Any, typ: types.Type) -> bool:
    """Say whether Numba itself implements what is called."""
    if isinstance(typ, types.BoundFunction):
        return not isinstance(typ.this, (types.ClassInstanceType, types.StructRef))
    if is_ufunc(callee) or isinstance(typ, types.NumberClass):
        return True
    module = getattr(callee, "__module__", None) or ""
    return isinstance(typ, types.Function) and module.partition(".")[0] in _OWN_MODULES and not is_intrinsic(callee)


def is_intrinsic(callee: Any) -> bool:
    return hasattr(callee, "_defn")


def effect_on(callee: Any, name: str, is_method: bool, argument: int | str) -> Effect:
    """An argument is known by its position or its keyword. A method's own array is the first."""
    output = callee.nin if is_ufunc(callee) else _OUTPUTS.get(name)
    if argument == "out" or (isinstance(argument, int) and output is not None and argument >= output):
        return Effect.WRITES
    if is_ufunc(callee):
        return Effect.USES
    if name == "where" and not is_method:
        return Effect.USES if argument == 0 else Effect.COPIES
    return (_METHODS if is_method and argument == 0 else _EFFECTS).get(name, Effect.UNKNOWN)
