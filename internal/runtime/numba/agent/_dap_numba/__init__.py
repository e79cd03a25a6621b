"""The half of dap-numba that runs inside the program, and makes Numba compile it for debugging.

`frontend` plants probes in a function's IR. `lowering` turns them into code that keeps a `record`
of the current line and of every local. The adapter reads that record from outside.
"""
