"""Keeps the agent's own errors from the program.

The rule of boot.py about imports holds here too, until there is an error.
"""


class Contained:
    """A block whose errors are reported to the user, and go no further."""

    def __init__(self, purpose: str) -> None:
        self._purpose = purpose

    def __enter__(self) -> None:
        pass

    def __exit__(self, _class: object, error: "BaseException | None", _traceback: object) -> bool:
        if not isinstance(error, Exception):  # a KeyboardInterrupt is the program's
            return False
        report(self._purpose, error)
        return True


def report(purpose: str, error: Exception) -> None:
    try:
        from . import channel

        cause = f"{type(error).__name__}: {error}".strip().partition("\n")[0][:300]
        channel.send(notice=f"The debugger's agent failed to {purpose}, and the program goes on ({cause}).")
    except Exception:  # there is no one left to tell
        pass
