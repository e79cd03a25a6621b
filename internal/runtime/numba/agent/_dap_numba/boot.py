"""Start-up: leave the program's world as it was, and wait for it to import Numba.

Only modules that Python has loaded anyway are imported here, since the program may have a module of
its own with a standard name.
"""

import _signal  # type: ignore[import-not-found]
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import FrameType, ModuleType

HOME = os.path.dirname(os.path.dirname(__file__))


def start() -> None:
    from . import children

    _leave_python_path()
    # The adapter shows output in order with stops, so a pipe must not hold it back.
    if hasattr(sys.stdout, "reconfigure") and not has("unattended"):
        sys.stdout.reconfigure(line_buffering=True)
    open(own("events"), "a").close()
    sys.meta_path.insert(0, _Watcher("numba", "hooks"))
    _import_hidden_sitecustomize()
    _signal.signal(_signal.SIGURG, run_errands)
    children.start()


def run_errands(_number: int = 0, frame: "FrameType | None" = None) -> None:
    """The adapter asks for debugpy with a file, and a signal in case the program has started."""
    if os.path.exists(own("breakpoints")) or os.path.exists(own("step")):
        from . import interpreted

        interpreted.answer(frame)


def has(flag: str) -> bool:
    return os.path.exists(os.path.join(HOME, flag))


def own(name: str) -> str:
    """Give the path of a file that is about this process alone."""
    return os.path.join(HOME, f"{name}.{os.getpid()}")


def _leave_python_path() -> None:
    entries = os.environ["PYTHONPATH"].split(os.pathsep)
    others = [entry for entry in entries if entry != HOME]
    if has("children"):  # they need the agent too
        pass
    elif others:
        os.environ["PYTHONPATH"] = os.pathsep.join(others)
    else:
        del os.environ["PYTHONPATH"]
    sys.path.remove(HOME)
    sys.path_importer_cache.pop(HOME, None)
    if others == [""]:  # an empty entry, after ours, stood for the working directory
        del sys.path[0]


def _import_hidden_sitecustomize() -> None:
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ModuleNotFoundError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


class _Watcher:
    """Installs a module of ours once a package is imported: the program may set NUMBA_* variables first."""

    def __init__(self, package: str, ours: str) -> None:
        self._package, self._ours = package, ours

    def find_spec(
        self, name: str, path: "Sequence[str] | None", target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name != self._package:
            return None
        for finder in sys.meta_path:
            spec = None if finder is self else finder.find_spec(name, path, target)
            if spec is not None:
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
                __import__(f"{__package__}.{self._ours}", fromlist=["install"]).install()

        loader.exec_module = exec_module  # type: ignore[method-assign]
