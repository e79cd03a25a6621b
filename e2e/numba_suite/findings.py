"""Runs Numba's own tests under `check`, as user code, and lists each finding that is not a known fault of theirs.

Usage: PYTHON findings.py DAP_NUMBA [MODULE]...
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from compare import ENVIRONMENT, OUTCOMES

MODULES = """
test_parfors test_array_methods test_array_manipulation test_array_reductions test_array_iterators
test_array_exprs test_indexing test_fancy_indexing test_dyn_array test_stencils
""".split()

# Real races, in tests of how Numba compiles them, by the check and the text of the line.
KNOWN = {
    # The loop's iterations all assign one scalar, which is read afterwards.
    ("race", "return a"),
    ("race", "return c"),
    ("race", "return c, d > 0"),
    ("race", "return k"),
    # The loop reads a reduction that is under way.
    ("race", "if m==2:"),
    ("race", "i = m"),
    ("race", "if n_valid_vals:"),
    ("race", "unused = a[:n_valid_vals]"),
}


def check(binary, module):
    with tempfile.TemporaryDirectory() as folder:
        destination = Path(folder, "outcomes.json")
        command = [binary, "check", "--json", "--depth=0", "--just-my-code=false", "--python", sys.executable]
        command += [OUTCOMES, str(destination), "numba.tests." + module]
        done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
        if not destination.exists():
            sys.exit(f"{module} ended with status {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return json.loads(destination.read_text()), [json.loads(line) for line in done.stdout.splitlines()]


def line_of(finding):
    place = finding["stack"][0]
    return Path(place["file"]).read_text().splitlines()[place["line"] - 1].strip()


def main():
    binary, *modules = sys.argv[1:]
    unknown = 0
    for module in modules or MODULES:
        outcomes, records = check(os.path.abspath(binary), module)
        findings = [record for record in records if record["event"] == "finding"]
        new = [finding for finding in findings if (finding["check"], line_of(finding)) not in KNOWN]
        # Checked code is serial, so a test fails if it goes on to assert that its function is parallel.
        counts = Counter(outcome if outcome in ("pass", "skip") else "fail" for outcome in outcomes.values())
        summary = next(record for record in records if record["event"] == "summary")
        print(module, dict(counts), f"{summary['functions']} functions, {len(findings) - len(new)} known faults")
        for finding in new:
            place = finding["stack"][0]
            print(
                f"  {place['file']}:{place['line']}: {finding['check']}: {finding['message']}\n    {line_of(finding)}"
            )
        sys.stdout.flush()
        unknown += len(new)
    return 1 if unknown else 0


if __name__ == "__main__":
    sys.exit(main())
