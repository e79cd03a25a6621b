"""Runs Numba's own tests plainly and under the debugger, as user code, and compares the outcomes.

Usage: PYTHON compare.py DAP_NUMBA [MODULE]...
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

MODULES = """
test_flow_control test_tuples test_lists test_typedlist test_dictobject test_sets test_generators
test_closure test_comprehension test_exceptions test_try_except test_jitclasses test_struct_ref
test_array_methods test_recursion test_unpack_sequence test_ssa test_optional
test_enums test_parfors
""".split()

# These tests assert the very things that debugging must change.
BY_DESIGN = {"test_structref_caching": "the cache is not used"}

OUTCOMES = str(Path(__file__).with_name("outcomes.py"))
# Most of the parfors tests are skipped unless they are told that they have a process to themselves.
ENVIRONMENT = {**os.environ, "SUBPROC_TEST": "1"}


def run(command, names):
    with tempfile.TemporaryDirectory() as folder:
        destination = Path(folder, "outcomes.json")
        done = subprocess.run(
            [*command, OUTCOMES, str(destination), *names], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True
        )
        if not destination.exists():
            sys.exit(f"{names[0]} ended with status {done.returncode}:\n{done.stderr[-2000:]}")
        return json.loads(destination.read_text()), done.stderr


def main():
    binary, *modules = sys.argv[1:]
    debugged = [os.path.abspath(binary), "run", "--python", sys.executable]
    debugged += ["--just-my-code=false", "--bounds-check=false"]
    totals = Counter()
    for module in modules or MODULES:
        outcomes, messages = run(debugged, ["numba.tests." + module])
        failed = {name for name, outcome in outcomes.items() if outcome not in ("pass", "skip")}
        plain = run([sys.executable], sorted(failed))[0] if failed else {}
        differ = sorted(name for name in failed if plain.get(name, "pass") in ("pass", "skip"))
        new = [name for name in differ if not name.endswith(tuple(BY_DESIGN))]
        fallbacks = [
            line for line in messages.splitlines() if "is not debuggable" in line or "no optimised copy" in line
        ]
        counts = Counter(outcome for outcome in outcomes.values() if outcome in ("pass", "skip"))
        counts.update({"fail anyway": len(failed) - len(differ), "differ by design": len(differ) - len(new)})
        counts.update({"new failures": len(new), "fell back": len(fallbacks)})
        totals.update(counts)
        print(
            module,
            dict(counts),
            *fallbacks,
            *(f"{name}\n{outcomes[name][-2000:]}" for name in new),
            sep="\n  ",
            flush=True,
        )
    print("total", dict(totals))
    return 1 if totals["new failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
