"""The symbols of a function's parts, and the statuses by which its copies speak to each other."""

from __future__ import annotations

from llvmlite import ir as llvm

# Numba's own statuses are above -4. With the first, another copy is to go on. With the second, a quiet one gives up.
SWITCH, GAVE_UP = -100, -101
# The first two flags: an exception is to be shown, and anything at all in the function is looked at.
RAISED, ANYTHING = 0, 1
_BYTE = llvm.IntType(8)


class Names:
    def __init__(self, identity: str) -> None:
        # fast.go knows these forms.
        self.identity = identity
        self.flags = f"dap.flags.{identity}"
        self.handover = f"dap.handover.{identity}"
        self.fast = f"dap.optimised.{identity}"  # in the debug information only
        self.marked = f"dap.marked.{identity}"
        self.resumed = f"dap.resumed.{identity}"
        self.quiet = f"dap.quiet.{identity}"
        # What the first word of a live record of the fast code holds. It tells it from others in the same frame.
        self.cookie = 1 << 30 | int(identity[:7], 16)

    def flag(self, builder: llvm.IRBuilder, number: int) -> llvm.Value:
        """Give the address of one of the bytes that the adapter sets."""
        flags = builder.module.globals.get(self.flags)
        if flags is None:
            flags = llvm.GlobalVariable(builder.module, _BYTE, self.flags)
        return builder.gep(flags, [llvm.IntType(64)(number)])

    def define_flags(self, module: llvm.Module, count: int) -> None:
        """The last byte is no flag. It makes them data, whose address the JIT's object file gives."""
        typ = llvm.ArrayType(_BYTE, count + 1)
        llvm.GlobalVariable(module, typ, self.flags).initializer = typ(bytearray(count) + b"\x01")
