"""Runs the main() of each program that it is given.

With NUMBA_DISABLE_JIT=1 it also writes each of CPython's line events, with the locals, to trace.json.
"""

import dis
import importlib
import json
import os
import sys

from oracle import show

events = []


def is_spurious(frame):
    """CPython 3.12 repeats a line where a jump's target directly follows a call of a Python function."""
    before = [i for i in dis.get_instructions(frame.f_code) if i.offset < frame.f_lasti][-1]
    just_returned = events and events[-1]["returns"] and events[-1]["stack"][1:2] == [position(frame)]
    return just_returned and before.opname == "CALL" and before.positions.lineno == frame.f_lineno


def position(frame):
    return f"{frame.f_code.co_qualname.rpartition('<locals>.')[2]}:{frame.f_lineno}"


def record(frame, event, _):
    if frame.f_code.co_filename not in sys.argv[1:]:
        return None
    stack, caller = [], frame
    while caller:
        if caller.f_code.co_filename == frame.f_code.co_filename:
            stack.append(position(caller))
        caller = caller.f_back
    if event == "return" or event == "line" and not is_spurious(frame):
        # Before __init__ sets them, a compiled object has fields of zeros.
        hidden = "self" if frame.f_code.co_name == "__init__" else ""
        values = {name: show(value) for name, value in frame.f_locals.items() if name.isidentifier() and name != hidden}
        events.append(
            {"file": frame.f_code.co_filename, "returns": event == "return", "stack": stack, "locals": values}
        )
    return record


if __name__ == "__main__":
    for program in sys.argv[1:]:
        sys.path.insert(0, os.path.dirname(program))
        main = importlib.import_module(os.path.basename(program)[:-3]).main
        sys.settrace(record if os.environ.get("NUMBA_DISABLE_JIT") else None)
        result = main()
        sys.settrace(None)
        print(os.path.basename(program), show(result))
    with open("trace.json" if events else os.devnull, "w") as file:
        json.dump(events, file)
