"""Runs in a copy of the stopped program, and evaluates Python for one of its frames.

The copy has one live thread, which is new. The program's threads are gone, but their frames are still there.
"""
