"""Python imports this before the program, because the adapter puts its folder on PYTHONPATH."""

import sys

from _dap_numba import boot


def _import_the_one_that_this_hides() -> None:
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


boot.prepare()
_import_the_one_that_this_hides()
boot.start()
