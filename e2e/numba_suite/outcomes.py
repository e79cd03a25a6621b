"""Runs one module of Numba's tests and writes each test's outcome: outcomes.py MODULE FILE."""

import json
import sys
import unittest


def main():
    module, destination = sys.argv[1:]
    suite = unittest.defaultTestLoader.loadTestsFromName("numba.tests." + module)
    outcomes = {test.id(): "pass" for group in suite for test in group}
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
