"""Debug information with one variable, the record. Its type's name is the record's description."""

from __future__ import annotations

import json
import os

from llvmlite import ir as llvm
from numba.core import cgutils

from .describe import Description

_RECORD_NAME = "$dap_record"
_FLAGS = {"Dwarf Version": 4, "Debug Info Version": 3}
_WARN_ON_MISMATCH = 2


def attach(builder: llvm.IRBuilder, record: llvm.AllocaInstr, size: int, description: Description) -> None:
    """Describe the builder's function, once all its instructions exist."""
    function, module = builder.function, builder.module
    node, token = module.add_debug_info, llvm.DIToken
    source = description["scopes"][0]
    directory, name = os.path.split(source["file"].encode("ascii", "backslashreplace").decode())
    file = node("DIFile", {"directory": directory, "filename": name})
    line = {"file": file, "line": source["firstLine"]}
    unit = node(
        "DICompileUnit",
        {"language": token("DW_LANG_Python"), "file": file, "emissionKind": token("FullDebug")},
        is_distinct=True,
    )
    signature = node("DISubroutineType", {"types": module.add_metadata([])})
    subprogram = node(
        "DISubprogram",
        {"name": function.name, "scope": file, "type": signature, "isDefinition": True, "unit": unit, **line},
        is_distinct=True,
    )
    typ = node(
        "DIBasicType",
        {"name": json.dumps(description), "size": 8 * size, "encoding": token("DW_ATE_unsigned")},
    )
    variable = node("DILocalVariable", {"name": _RECORD_NAME, "scope": subprogram, "type": typ, **line})
    declare = cgutils.get_or_insert_function(
        module, llvm.FunctionType(llvm.VoidType(), [llvm.MetaDataType()] * 3), "llvm.dbg.declare"
    )
    builder.position_after(record)
    builder.call(declare, [record, variable, node("DIExpression", {})])

    function.set_metadata("dbg", subprogram)
    location = node("DILocation", {"line": source["firstLine"], "scope": subprogram})
    for block in function.blocks:
        for instruction in block.instructions:
            instruction.set_metadata("dbg", location)
    module.add_named_metadata("llvm.dbg.cu", unit)
    int32 = llvm.IntType(32)
    for flag, value in _FLAGS.items():
        module.add_named_metadata("llvm.module.flags", [int32(_WARN_ON_MISMATCH), flag, int32(value)])
