"""The globals and closure cells that a function uses. Numba builds their values into its code."""

from __future__ import annotations

from types import ModuleType
from typing import Any

from numba.core import ir, ir_utils, types
from numba.core.typing.typeof import typeof

_DATA = (
    types.Number,
    types.Boolean,
    types.NPDatetime,
    types.NPTimedelta,
    types.UnicodeType,
    types.Bytes,
    types.Array,
    types.Record,
    types.EnumMember,
    types.NoneType,
)


def collect(func_ir: ir.FunctionIR) -> dict[str, Any]:
    """Give the values by name. A module's attribute has a dotted one."""
    # To read an inner function, Numba wraps its code in a function with empty cells.
    has_cells = not func_ir.func_id.func.__qualname__.startswith("closure.<locals>.")
    found = {}
    for block in func_ir.blocks.values():
        for statement in block.find_insts(ir.Assign):
            value = statement.value
            if isinstance(value, ir.Global) or (isinstance(value, ir.FreeVar) and has_cells):
                found[value.name] = value.value
            elif isinstance(value, ir.Expr) and value.op == "getattr":
                owner = ir_utils.guard(ir_utils.get_definition, func_ir, value.value)
                if isinstance(owner, ir.Global) and isinstance(owner.value, ModuleType):
                    # Not getattr, which may run a module's hook for deprecated names.
                    found[f"{owner.name}.{value.attr}"] = vars(owner.value).get(value.attr, ir.UNDEFINED)
    return {name: value for name, value in found.items() if type_of(value) is not None}


def type_of(value: Any) -> types.Type | None:
    """Give the type of a value that is data, as opposed to a function, a class or a module."""
    if callable(value) or isinstance(value, (ModuleType, list, set, dict)):
        return None
    try:
        found = typeof(value)
    except Exception:  # harmless if the line that uses it is dead code
        return None
    if isinstance(found, types.Array):
        return found.copy(readonly=True)
    return found if _is_data(found) else None


def _is_data(found: types.Type) -> bool:
    if isinstance(found, types.BaseTuple):
        return all(_is_data(member) for member in found)
    return isinstance(found, _DATA)
