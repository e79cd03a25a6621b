"""Start-up: leave the program's world as it was, and wait for it to import Numba.

Only modules that Python has loaded anyway are imported here, since the program may have a module of
its own with a standard name.
"""

import _signal  # type: ignore[import-not-found]
import os
import sys

from . import children, errands, failures, launcher
from .folder import HOME, has, own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType


def prepare() -> None:
    """Come before the program's own sitecustomize, which may import Numba."""
    _leave_python_path()
    # The adapter shows output in order with stops, so a pipe must not hold it back.
    if hasattr(sys.stdout, "reconfigure") and not has("unattended"):
        sys.stdout.reconfigure(line_buffering=True)
    open(own("events"), "a").close()
    sys.meta_path.insert(0, _NumbaWatcher())


def start() -> None:
    """Come after it, since it may say where debugpy is."""
    _signal.signal(_signal.SIGURG, errands.run)
    children.start()


def _leave_python_path() -> None:
    entries = os.environ["PYTHONPATH"].split(os.pathsep)
    others = [entry for entry in entries if entry != HOME]
    if has("children") or launcher.is_ahead():  # they need the agent too
        pass
    elif others:
        os.environ["PYTHONPATH"] = os.pathsep.join(others)
    else:
        del os.environ["PYTHONPATH"]
    sys.path.remove(HOME)
    sys.path_importer_cache.pop(HOME, None)
    if others == [""]:  # an empty entry, after ours, stood for the working directory
        del sys.path[0]


class _NumbaWatcher:
    """Installs the hooks once Numba is imported: the program may set NUMBA_* variables first."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None", target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name != "numba":
            return None
        for finder in sys.meta_path:
            is_other = finder is not self and hasattr(finder, "find_spec")
            spec = finder.find_spec(name, path, target) if is_other else None
            if spec is not None:
                with failures.Contained("follow the import of Numba"):
                    self._follow(spec)
                return spec
        return None

    def _follow(self, spec: "ModuleSpec") -> None:
        loader = spec.loader
        if loader is None or isinstance(loader, type):  # a class would serve other modules too
            return

        def exec_module(module: "ModuleType") -> None:
            del loader.exec_module
            loader.exec_module(module)
            if self in sys.meta_path:
                sys.meta_path.remove(self)
                with failures.Contained("hook Numba"):
                    from . import installation

                    installation.install()

        loader.exec_module = exec_module  # type: ignore[method-assign]
