"""Runs some of Numba's tests and writes each test's outcome: outcomes.py FILE NAME...."""

import json
import sys
import unittest


def tests_in(suite):
    for item in suite:
        yield from tests_in(item) if isinstance(item, unittest.TestSuite) else [item]


def main():
    destination, *names = sys.argv[1:]
    found = tests_in(unittest.defaultTestLoader.loadTestsFromNames(names))
    # The runner only repeats the other classes, each in a child process.
    suite = unittest.TestSuite(test for test in found if ".TestParforsRunner." not in test.id())
    outcomes = {test.id(): "pass" for test in suite}
    result = unittest.TestResult()
    result.buffer = True
    suite.run(result)
    for test, _ in result.skipped:
        outcomes[getattr(test, "test_case", test).id()] = "skip"
    for test, trace in result.errors + result.failures:
        outcomes[getattr(test, "test_case", test).id()] = trace
    with open(destination, "w") as file:
        json.dump(outcomes, file)


if __name__ == "__main__":
    main()
