"""Prints a circle of imports among the modules of a package, if there is one. Those inside functions count.

Usage: import_circle.py FOLDER
"""

from __future__ import annotations

import ast
import graphlib
import sys
from collections.abc import Iterator
from pathlib import Path


def imports_of(module: Path) -> Iterator[str]:
    package = module.parent.name
    for node in ast.walk(ast.parse(module.read_bytes())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = ".".join(filter(None, [package if node.level else None, node.module]))
            names = [f"{origin}.{alias.name}" for alias in node.names]
        else:
            continue
        yield from (name.split(".")[1] for name in names if name.startswith(package + "."))


graph = {module.stem: sorted(imports_of(module)) for module in sorted(Path(sys.argv[1]).glob("*.py"))}
if not graph:
    sys.exit("there are no modules")
try:
    graphlib.TopologicalSorter(graph).prepare()
except graphlib.CycleError as error:
    print(*sorted(set(error.args[1])))
