"""Gives a function a fast copy beside its marked one, so that code which no one looks at runs as in a plain build.

The function is lowered once. Each LLVM instruction belongs to some of the copies, which are then printed one by one:

FAST     is what callers call. It has no markers. It polls flags, and hands its call over at one that is up.
MARKED   takes the call over there. It hands it on at a loop whose flag is down.
RESUMED  is the fast code again, entered at a loop. As a copy of its own, those entries cost FAST nothing.
QUIET    is for a short function. It keeps no record: in any trouble it gives up in time, and FAST is called.
"""
