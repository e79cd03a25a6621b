"""The interpreter runs some of these functions' last lines, and never the others. Run it to list those that it does."""

import functools
import inspect
import sys

import numba as nb
import numpy as np
from numba import jit, vectorize
from numba import njit as fast
from numba.experimental import jitclass
from numba.extending import overload, register_jitable

try:
    from absent import njit
except ImportError:

    def njit(function):
        return function


cached = fast(cache=False)
strict = functools.partial(jit, nopython=True)
rebound = fast
rebound = register_jitable
kept = []


def keep(function):
    nb = function  # which hides the module only here
    kept.append(nb)
    return function


@fast
def aliased(n):
    """
A string that is not indented.
"""
    return n  # case


@nb.njit(
    ["int64(int64)", "float64(float64)"],
    locals={
"n": nb.int64},
)
def several_lines(
    n,
):
    return n  # case


@cached
def assigned(n):
    def inner(m):
        return m  # case

    return inner(n)  # case


@strict
def partial(n):
    return n  # case


@vectorize
def ufunc(n):
    return n  # case


@np.vectorize
def numpys(n):
    return n  # case


@register_jitable
def jitable(n):
    return n  # case


@njit
def stand_in(n):
    return n  # case


@rebound
def other_binding(n):
    return n  # case


@fast
@keep
def seen_first(n):
    return n  # case


TEXT = """
@fast
"""
def after_a_string(n):
    return n  # case


@overload(after_a_string)
def choose(n):
    return lambda n: n  # case


@jitclass([])
class Compiled:
    def __init__(self):
        pass

    def method(self, n):
        return n  # case


def trace(frame, event, _):
    if frame.f_code.co_filename != inspect.getfile(trace):
        return None
    if event == "line":
        print(frame.f_lineno)
    return trace


sys.settrace(trace)
for function in aliased, several_lines, assigned, partial, ufunc, numpys, jitable, stand_in, other_binding, kept[0]:
    function(1)
after_a_string(1)
fast(lambda n: after_a_string(n))(1)
Compiled().method(1)
