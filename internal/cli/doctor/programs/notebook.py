"""Starts each of dap-numba's kernels as Jupyter would, runs a cell, and prints the outcomes as JSON."""

from __future__ import annotations

import json
import tempfile

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

PATIENCE = 60


def trouble_with(name: str) -> str:
    manager = KernelManager(kernel_name=name)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            manager.start_kernel(stdout=log, stderr=log)
            client = manager.client()
            client.start_channels()
            client.wait_for_ready(PATIENCE)
            reply = client.execute_interactive("pass", store_history=False, timeout=PATIENCE)
            client.stop_channels()
            return "" if reply["content"]["status"] == "ok" else "a cell failed"
        except Exception as error:
            log.seek(0)
            return [str(error), *log.read().strip().splitlines()][-1]
        finally:
            if manager.has_kernel:
                manager.shutdown_kernel(now=True)


specs = KernelSpecManager().get_all_specs()
ours = sorted(name for name, found in specs.items() if found["spec"].get("metadata", {}).get("dap-numba"))
print("\n" + json.dumps([{"name": name, "error": trouble_with(name)} for name in ours]))
