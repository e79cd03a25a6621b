"""Finds values and names without running the program's code, for hovers and completions."""

from __future__ import annotations

import ast
import builtins
import inspect
import keyword
import re
from types import ModuleType
from typing import Any

from .holdings import attributes_of, is_array
from .link import Message, Refusal
from .names import Names

_UNFINISHED = re.compile(r"((?:[^\W\d]\w*(?:\[[\w'\"-]+\])*\.)*)(\w*)$")


def look_up(names: Names, text: str) -> Any:
    return _resolve(names, ast.parse(text.strip(), "<hover>", "eval").body)


def _resolve(names: Names, node: ast.expr) -> Any:
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.Name):
        if node.id not in names.namespace and not hasattr(builtins, node.id):
            raise NameError(f"name {node.id!r} is not defined")
        return names.namespace.get(node.id, getattr(builtins, node.id, None))
    if isinstance(node, ast.Tuple):
        return tuple(_resolve(names, part) for part in node.elts)
    if isinstance(node, ast.Attribute):
        owner = _resolve(names, node.value)
        attributes = attributes_of(owner)
        if node.attr in attributes:
            return attributes[node.attr]
        found = inspect.getattr_static(owner, node.attr)
        if is_array(owner) and inspect.isgetsetdescriptor(found):
            return getattr(owner, node.attr)
        if not hasattr(type(found), "__get__"):
            return found
    if isinstance(node, ast.Subscript):
        owner, index = _resolve(names, node.value), _resolve(names, node.slice)
        is_plain = all(type(part) in (int, str) for part in (index if type(index) is tuple else [index]))
        if is_plain and (type(owner) in (list, tuple, dict, str) or type(owner).__module__ == "numpy"):
            return owner[index]
    raise Refusal("a hover runs no code: use a watch, or the console")


def complete(names: Names, text: str) -> Message:
    match = _UNFINISHED.search(text[-500:])
    assert match is not None
    path, typed = match[1][:-1], match[2]
    if text[: len(text) - len(match[0])].endswith("."):  # after something that would have to be run
        return {"typed": typed, "words": []}
    if not path:
        kinds = {
            name: _kind(names.namespace.get(name, getattr(builtins, name, None)), "variable") for name in names.every()
        }
        kinds.update(dict.fromkeys(keyword.kwlist, "keyword"))
    else:
        names.prepare([re.split(r"\W", path)[0]])
        owner = look_up(names, path)
        members = vars(owner) if isinstance(owner, ModuleType) else {}
        kinds = {name: _kind(members.get(name, getattr(type(owner), name, None)), "property") for name in dir(owner)}
    wanted = [name for name in kinds if name.startswith(typed) and (typed or not name.startswith("_"))]
    return {"typed": typed, "words": [{"text": name, "kind": kinds[name]} for name in wanted]}


def _kind(value: object, otherwise: str) -> str:
    if isinstance(value, ModuleType):
        return "module"
    return "function" if callable(value) else otherwise
