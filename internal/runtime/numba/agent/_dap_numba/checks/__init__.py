"""The checks that find a program's faults.

A checked function has only its marked copy, and runs on one thread. checker.py adds tests to each statement as
it is lowered. Those that fail count the fault, and the first time stop at a marker: see findings.py.
What has to be remembered from one access to another is kept by a library in C: see library.py.
"""
