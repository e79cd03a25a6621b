"""What the adapter asks the agent to do. The rule of boot.py about imports holds here too, until it does ask."""

import os
import sys

from .folder import own

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType


def run(_number: int = 0, frame: "FrameType | None" = None) -> None:
    """The adapter asks for debugpy with a file, and a signal in case the program has started."""
    if rebuild := getattr(sys.modules.get(f"{__package__}.libraries"), "rebuild", None):
        rebuild()
    if os.path.exists(own("breakpoints")) or os.path.exists(own("step")):
        from . import interpreted

        interpreted.answer(frame)
