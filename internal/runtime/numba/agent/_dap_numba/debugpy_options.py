"""What debugpy reads from the environment as it is imported, by us or by ipykernel."""

import os


def set_defaults() -> None:
    os.environ.setdefault("PYDEVD_DISABLE_FILE_VALIDATION", "1")  # or it warns of Python's frozen modules
    # Its way of rewriting bytecode is invisible to a frame that is already running.
    os.environ.setdefault("PYDEVD_USE_FRAME_EVAL", "NO")
