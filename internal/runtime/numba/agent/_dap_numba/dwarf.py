"""Debug information with one variable, the record. Its type's name is the record's description."""

from __future__ import annotations

import json
import os
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils

from .describe import Description

_RECORD_NAME = "$dap_record"
_PRODUCER = "dap-numba"
_FLAGS = {"Dwarf Version": 4, "Debug Info Version": 3}
_WARN_ON_MISMATCH = 2


class Unit:
    """A module's compilation unit."""

    def __init__(self, module: llvm.Module, path: str, line: int = 1) -> None:
        self._module = module
        self._node = module.add_debug_info
        directory, name = os.path.split(path.encode("ascii", "backslashreplace").decode())
        self._file = self._node("DIFile", {"directory": directory, "filename": name})
        self._line = {"file": self._file, "line": line}
        kinds = {"language": llvm.DIToken("DW_LANG_Python"), "emissionKind": llvm.DIToken("FullDebug")}
        self._unit = self._node("DICompileUnit", {"file": self._file, "producer": _PRODUCER, **kinds}, is_distinct=True)
        module.add_named_metadata("llvm.dbg.cu", self._unit)
        int32 = llvm.IntType(32)
        for flag, value in _FLAGS.items():
            module.add_named_metadata("llvm.module.flags", [int32(_WARN_ON_MISMATCH), flag, int32(value)])

    def subprogram(self, name: str) -> Any:
        signature = self._node("DISubroutineType", {"types": self._module.add_metadata([])})
        fields = {"name": name, "scope": self._file, "type": signature, "isDefinition": True, "unit": self._unit}
        return self._node("DISubprogram", {**fields, **self._line}, is_distinct=True)

    def location(self, subprogram: Any, line: int) -> Any:
        return self._node("DILocation", {"line": line, "scope": subprogram})

    def declare_record(self, builder: llvm.IRBuilder, subprogram: Any, record: Any, size: int, type_name: str) -> None:
        typ = self._node(
            "DIBasicType", {"name": type_name, "size": 8 * size, "encoding": llvm.DIToken("DW_ATE_unsigned")}
        )
        variable = self._node("DILocalVariable", {"name": _RECORD_NAME, "scope": subprogram, "type": typ, **self._line})
        signature = llvm.FunctionType(llvm.VoidType(), [llvm.MetaDataType()] * 3)
        declare = cgutils.get_or_insert_function(self._module, signature, "llvm.dbg.declare")
        builder.call(declare, [record, variable, self._node("DIExpression", {})])


def attach(builder: llvm.IRBuilder, record: llvm.AllocaInstr, size: int, description: Description) -> None:
    """Describe a function that has only a marked copy, once all its instructions exist."""
    function, source = builder.function, description["scopes"][0]
    unit = Unit(builder.module, source["file"], source["firstLine"])
    subprogram = unit.subprogram(function.name)
    builder.position_after(record)
    unit.declare_record(builder, subprogram, record, size, json.dumps(description))
    function.set_metadata("dbg", subprogram)
    location = unit.location(subprogram, source["firstLine"])
    for block in function.blocks:
        for instruction in block.instructions:
            instruction.set_metadata("dbg", location)
