"""Describes Numba's types to the adapter, with the offsets that the compiler really uses."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from llvmlite import ir as llvm
from numba.core import types
from numba.core.datamodel import models
from numba.np.numpy_support import as_dtype

Description = dict[str, Any]

_POINTER_SIZE = 8
_CLASS_KINDS = (
    (types.Float, "float"),
    (types.Complex, "complex"),
    (types.UnicodeType, "string"),
    (types.CharSeq, "fixed bytes"),
    (types.UnicodeCharSeq, "fixed string"),
    (types.Bytes, "bytes"),
    (types.RangeType, "range"),
    (types.SliceType, "slice"),
)


class Catalogue:
    """A list of descriptions, which refer to each other by number, from 1.

    A type has two layouts: as a value in a variable, and as data in an array or a container.
    """

    def __init__(self, context: Any) -> None:
        self.descriptions: list[Description] = []
        self._context = context
        self._numbers: dict[tuple[types.Type, bool], int] = {}

    def text(self, text: str, unavailable: bool) -> int:
        self.descriptions.append({"kind": "unavailable" if unavailable else "constant", "text": text})
        return len(self.descriptions)

    def number(self, typ: types.Type, as_data: bool = False) -> int:
        if isinstance(typ, types.DeferredType):
            typ = typ.get()
        if isinstance(typ, (types.IntegerLiteral, types.BooleanLiteral)):
            typ = typ.literal_type
        if (typ, as_data) not in self._numbers:
            description: Description = {"name": _name_of(typ)}
            self.descriptions.append(description)  # first, since a jitclass may hold its own kind
            self._numbers[typ, as_data] = len(self.descriptions)
            description.update(self._describe(typ, as_data), size=self.size(typ, as_data))
        return self._numbers[typ, as_data]

    def size(self, typ: types.Type, as_data: bool = False) -> int:
        return int(self._context.get_abi_sizeof(self._llvm_type(typ, as_data)))

    def _llvm_type(self, typ: types.Type, as_data: bool) -> llvm.Type:
        model = self._context.data_model_manager[typ]
        for part in model.traverse_models():
            if isinstance(part, models.DeferredStructModel):
                part._define()  # or it has no size yet
        return model.get_data_type() if as_data else model.get_value_type()

    def _describe(self, typ: types.Type, as_data: bool) -> Description:
        found = _describe_plain(typ, as_data) or self._describe_array(typ, as_data)
        return found or self._describe_container(typ) or self._describe_struct(typ, as_data)

    def _describe_array(self, typ: types.Type, as_data: bool) -> Description | None:
        if isinstance(typ, types.Record):
            if not as_data:
                return {"kind": "reference", "of": self.number(typ, as_data=True)}
            # A field with a title is listed under both names.
            fields = [(n, f) for n, f in typ.fields.items() if n != f.title]
            members = [self._member(name, field.offset, field.type, True) for name, field in fields]
            return {"kind": "record", "members": members}
        if not isinstance(typ, types.Array):
            return None
        row_layout = "C" if typ.layout == "C" else "A"
        description = {
            "kind": "array",
            "of": self.number(typ.dtype, as_data=True),
            "text": _dtype_name(typ.dtype),
            "rank": typ.ndim,
            "readOnly": not typ.mutable,
            "rowNames": [
                str(types.Array(typ.dtype, rank, row_layout, readonly=not typ.mutable, aligned=typ.aligned))
                for rank in range(typ.ndim - 1, 0, -1)
            ],
        }
        if isinstance(typ, types.NestedArray) and as_data:
            description.update(kind="sub-array", shape=typ.shape)
        return description

    def _describe_container(self, typ: types.Type) -> Description | None:
        if isinstance(typ, types.DictType):
            key, value = self.number(typ.key_type, True), self.number(typ.value_type, True)
            return {"kind": "dict", "key": key, "of": value}
        if isinstance(typ, types.ListType):
            return {"kind": "list", "of": self.number(typ.item_type, True)}
        if hasattr(types, "SetType") and isinstance(typ, types.SetType):
            return {"kind": "set", "key": self.number(typ.key_type, True)}
        if isinstance(typ, types.List):
            return {"kind": "reflected list", "members": self._fields(types.ListPayload(typ), True)}
        if isinstance(typ, types.Set):
            return {"kind": "reflected set", "members": self._fields(types.SetPayload(typ), True)}
        if isinstance(typ, types.ClassInstanceType):
            fields = self._members(typ.get_data_type(), typ.struct.items(), True)
            return {"kind": "instance", "text": typ.classname, "members": fields}
        if isinstance(typ, types.StructRef):
            fields = self._members(typ.get_data_type(), typ.field_dict.items(), False)
            return {"kind": "instance", "text": type(typ).__name__, "members": fields}
        return None

    def _describe_struct(self, typ: types.Type, as_data: bool) -> Description:
        if isinstance(typ, types.EnumMember):
            cases = [{"name": case.name, "text": repr(case.value)} for case in typ.instance_class]
            of = self.number(typ.dtype, as_data)
            return {"kind": "enum", "text": typ.instance_class.__name__, "of": of, "members": cases}
        if isinstance(typ, types.LiteralStrKeyDict):
            return {"kind": "fixed dict", "members": self._members(typ, zip(typ.fields, typ.types), as_data)}
        if isinstance(typ, types.BaseNamedTuple):
            members = self._members(typ, zip(typ.fields, typ.types), as_data)
            return {"kind": "tuple", "text": typ.instance_class.__name__, "members": members}
        if isinstance(typ, (types.BaseTuple, types.LiteralList)):
            kind = "tuple" if isinstance(typ, types.BaseTuple) else "fixed list"
            return {"kind": kind, "members": self._members(typ, (("", t) for t in typ.types), as_data)}
        if isinstance(self._context.data_model_manager[typ], models.StructModel):
            kind = "optional" if isinstance(typ, types.Optional) else "struct"
            return {"kind": kind, "members": self._fields(typ, as_data)}
        is_pointer = isinstance(self._llvm_type(typ, as_data), llvm.PointerType)
        return {"kind": "address"} if is_pointer else {"kind": "constant", "text": f"<{typ}>"}

    def _fields(self, typ: types.Type, as_data: bool) -> list[Description]:
        model = self._context.data_model_manager[typ]
        return self._members(typ, zip(model._fields, model._members), as_data)

    def _members(self, whole: types.Type, parts: Iterable[tuple[str, types.Type]], as_data: bool) -> list[Description]:
        layout = self._llvm_type(whole, as_data)
        members, offset = [], 0
        for (name, typ), element in zip(parts, layout.elements):
            offset += -offset % self._context.get_abi_alignment(element)
            members.append(self._member(name, offset, typ, as_data))
            offset += self._context.get_abi_sizeof(element)
        return members

    def _member(self, name: str, offset: int, typ: types.Type, as_data: bool) -> Description:
        return {"name": name, "offset": offset, "type": self.number(typ, as_data)}


def _describe_plain(typ: types.Type, as_data: bool) -> Description | None:
    """Describe a type that refers to no other."""
    if isinstance(typ, types.Boolean):
        return {"kind": "bool" if as_data else "bit"}
    if isinstance(typ, types.Integer):
        return {"kind": "int" if typ.signed else "uint"}
    if isinstance(typ, (types.NPDatetime, types.NPTimedelta)):
        return {"kind": "datetime" if isinstance(typ, types.NPDatetime) else "timedelta", "text": typ.unit}
    if isinstance(typ, types.StringLiteral):
        return {"kind": "literal string", "characters": [ord(character) for character in typ.literal_value]}
    if isinstance(typ, (types.NumPyRandomGeneratorType, types.NumPyRandomBitGeneratorType)):
        # Each begins with the BitGenerator's Python object. From there: its class, and the name of that.
        route = (0, object.__basicsize__ - _POINTER_SIZE, object.__basicsize__ + _POINTER_SIZE)
        wrapper = "Generator" if isinstance(typ, types.NumPyRandomGeneratorType) else ""
        return {"kind": "random generator", "text": wrapper, "members": [{"offset": offset} for offset in route]}
    for cls, kind in _CLASS_KINDS:
        if isinstance(typ, cls):
            return {"kind": kind}
    text = _constant_text(typ)
    return None if text is None else {"kind": "constant", "text": text}


def _constant_text(typ: types.Type) -> str | None:
    """Give the repr of a type's only value."""
    if isinstance(typ, types.NoneType):
        return "None"
    if isinstance(typ, types.EllipsisType):
        return "Ellipsis"
    if isinstance(typ, types.Dispatcher):
        return f"<function {typ.dispatcher.py_func.__qualname__}>"
    if isinstance(typ, types.Generator):
        return f"<generator object {typ.gen_func.__qualname__}>"
    if isinstance(typ, types.Module):
        return f"<module {typ.pymod.__name__!r}>"
    if isinstance(typ, types.DType):
        return f"dtype({_dtype_name(typ.dtype)!r})"
    if isinstance(typ, (types.Callable, types.Dummy)) and not isinstance(typ, (types.Opaque, types.FunctionType)):
        return f"<{typ}>"
    return f"<{typ}>" if isinstance(typ, (types.Function, types.BoundFunction, types.NumberClass)) else None


def _name_of(typ: types.Type) -> str:
    return str(types.unicode_type if isinstance(typ, types.StringLiteral) else typ)


def _dtype_name(element: types.Type) -> str:
    try:
        return str(as_dtype(element))
    except Exception:  # Numba allows arrays of enums and tuples, which NumPy lacks
        return str(element)
