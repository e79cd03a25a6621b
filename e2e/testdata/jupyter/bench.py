"""Times our kernel beside ipykernel, taking turns, and prints a table."""

import statistics
import tempfile
import time
from collections import defaultdict

from frontend import PATIENCE, install
from jupyter_client.manager import KernelManager

CELLS = {"A trivial cell": "x = 1", "A cell that prints": "print(x)"}
times = defaultdict(list)


def measure(name, specs):
    manager = KernelManager(kernel_name=name, kernel_spec_manager=specs)
    start = time.perf_counter()
    manager.start_kernel()
    client = manager.client()
    client.start_channels()
    client.kernel_info(reply=True, timeout=PATIENCE)
    times["Start-up", name].append(time.perf_counter() - start)
    client.wait_for_ready(PATIENCE)
    for title, code in CELLS.items():
        for _ in range(100):
            start = time.perf_counter()
            client.execute_interactive(code, output_hook=lambda _: None, timeout=PATIENCE)
            times[title, name].append(time.perf_counter() - start)
    client.stop_channels()
    manager.shutdown_kernel()


with tempfile.TemporaryDirectory() as prefix:
    specs = install(prefix)
    for _ in range(9):
        measure("python3", specs)
        measure("dap-numba", specs)

print("\n| Measure | Target | ipykernel | dap-numba |\n|---|---|---|---|")
for title, target in {"Start-up": 1.5, **dict.fromkeys(CELLS, 1.2)}.items():
    plain, ours = (statistics.median(times[title, name]) for name in ("python3", "dap-numba"))
    print(f"| {title} | ≤ {target}× | {plain * 1000:.1f} ms | {ours / plain:.2f}× |")
print()
