"""The kinds of check."""

from __future__ import annotations

import enum

from .. import channel


class Check(enum.IntFlag):
    """The adapter's package check has the same bits."""

    RACE = 1
    BOUNDS = 2
    UNINITIALIZED = 4
    OVERFLOW = 16
    NAN = 32
    INF = 64
    NEGATIVE_INDEX = 128


NONE = Check(0)
# These follow what happens in order, so they cannot see into a parallel loop's workers.
SERIAL = Check.RACE | Check.UNINITIALIZED


def wanted(settings: channel.Settings | None = None) -> Check:
    """A caller that has the settings passes them, as each reading of them opens a file."""
    return Check((settings or channel.settings()).checks & sum(Check))
