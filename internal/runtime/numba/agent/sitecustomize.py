"""Python imports this before the program, because the adapter puts its folder on PYTHONPATH."""

from _dap_numba import boot

boot.start()
