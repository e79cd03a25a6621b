"""Prints, as JSON, what this interpreter has of the things that can be debugged."""

from __future__ import annotations

import importlib
import importlib.util
import json
import platform
from collections.abc import Callable
from typing import Any


def library(name: str, describe: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    if importlib.util.find_spec(name) is None:
        return {"missing": True}
    try:
        return describe(importlib.import_module(name))
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}


def describe_pyopencl(cl: Any) -> dict[str, Any]:
    def or_none(query: Callable[[], list[Any]]) -> list[Any]:
        try:
            return query()
        except cl.Error:  # how OpenCL says that there are none
            return []

    devices = [
        {"runtime": runtime.version, "name": device.name, "isCPU": bool(device.type & cl.device_type.CPU)}
        for runtime in or_none(cl.get_platforms)
        for device in or_none(runtime.get_devices)
    ]
    return {"version": cl.VERSION_TEXT, "devices": devices}


survey = {
    "python": platform.python_version(),
    "numba": library("numba", lambda numba: {"version": numba.__version__, "off": bool(numba.config.DISABLE_JIT)}),
    "pyopencl": library("pyopencl", describe_pyopencl),
    "debugpy": library("debugpy", lambda debugpy: {"version": debugpy.__version__}),
    "ipykernel": library("ipykernel", lambda ipykernel: {"version": ipykernel.__version__}),
}
print("\n" + json.dumps(survey))  # on a line of its own, whatever the imports printed
