"""The folder that holds the agent, and the files through which it talks to the adapter.

The rule of boot.py about imports holds here too.
"""

import os

HOME = os.path.dirname(os.path.dirname(__file__))


def has(flag: str) -> bool:
    return os.path.exists(os.path.join(HOME, flag))


def own(name: str) -> str:
    """Give the path of a file that is about this process alone."""
    return os.path.join(HOME, f"{name}.{os.getpid()}")
