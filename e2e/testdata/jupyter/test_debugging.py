"""Sends what JupyterLab's debugger sends, and what the source of VS Code's Jupyter extension does."""

import os

from frontend import PATIENCE, KernelTest, Refusal, line_of
from ipykernel.compiler import murmur2_x86

TOTAL = """import numpy as np
from numba import njit

@njit
def total(grid):  # é
    s = 0.0  # @first
    for row in grid:
        s += row.sum()  # @add
    return s  # @return
"""
CALL = """grid = np.arange(12.0).reshape(3, 4)
print(total(grid))  # @call"""

KERNEL = '''import numpy as np
import pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
program = cl.Program(context, """
__kernel void squares(__global int *out) {
    int i = get_global_id(0);
    out[i] = i * i; // @square
}
""").build()
out = np.zeros(4, np.int32)
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
program.squares(queue, (4,), None, buffer)
cl.enqueue_copy(queue, out, buffer)
print(out)'''

RACY = """from numba import njit, prange

@njit(parallel=True)
def last(out):
    for i in prange(4):
        out[0] = i  # @race

@njit
def past(a):
    return a[9]  # @past
"""


class JupyterLab(KernelTest):
    def test_compiled_before_debugging(self):
        self.execute(TOTAL)
        self.assertEqual(self.execute(CALL), "66.0\n")
        self.switch_on()
        grid = next(row for row in self.ask("inspectVariables")["variables"] if row["name"] == "grid")
        self.assertIn("shape", self.rows(grid))

        path, info = self.mark(TOTAL, "@add"), self.ask("debugInfo")
        self.assertEqual(path, f"{info['tmpFilePrefix']}{murmur2_x86(TOTAL, info['hashSeed'])}{info['tmpFileSuffix']}")
        self.begin(CALL)
        self.assertEqual(self.stops_at(TOTAL, "@add"), ["total", "<module>"])
        row = self.rows(self.rows(self.locals()["grid"])["[1]"])["[2]"]
        self.assertEqual((row["value"], row.get("type")), ("6.0", None))
        self.assertEqual(self.evaluate("np.linalg.norm(grid[:, 0] * 0 + 2) ** 2 > 11.9"), "True")
        self.assertEqual(self.ask("inspectVariables"), {"variables": []})

        # A page that is reloaded finds the stop, and the kernel alive.
        info = self.ask("debugInfo")
        self.assertEqual(info["stoppedThreads"], [self.thread])
        self.assertEqual(info["breakpoints"], [{"source": path, "breakpoints": [{"line": line_of(TOTAL, "@add")}]}])
        self.assertTrue(self.client.hb_channel.is_beating())

        self.mark(TOTAL, "@return")
        self.move()
        self.stops_at(TOTAL, "@return")
        self.assertEqual(self.locals()["s"]["value"], "66.0")
        self.move("stepOut")
        self.assertEqual(self.stops_at(CALL, "@call"), ["<module>"])
        self.move()
        self.assertEqual(self.finish(), "66.0\n")

        # Switching off at a stop lets the cell go on, and leaves no breakpoint.
        self.begin(CALL)
        self.stops_at(TOTAL, "@return")
        self.ask("disconnect", restart=False, terminateDebuggee=False)
        self.assertEqual(self.finish(), "66.0\n")
        self.assertEqual(self.execute(CALL), "66.0\n")
        with self.assertRaisesRegex(Refusal, "debugging is off"):
            self.ask("pause", threadId=1)

    def test_cell_that_follows_its_breakpoint_at_once(self):
        self.switch_on()
        for number in range(60):
            cell = f"x = {number}"
            path = self.ask("dumpCell", code=cell)["sourcePath"]
            noting = {"line": 1, "condition": f"globals().update(seen={number})"}
            self.ask("setBreakpoints", source={"path": path}, breakpoints=[noting])
            self.execute(cell)
            self.assertEqual(self.execute("print(seen)"), f"{number}\n")

    def test_cells_that_change(self):
        self.switch_on()
        edited = "\n\n" + TOTAL.replace("0.0", "1.0")
        timed = "%%time\n" + TOTAL.replace("0.0", "2.0")
        for cell, result in ((TOTAL, "66.0\n"), (TOTAL, "66.0\n"), (edited, "67.0\n"), (timed, "68.0\n")):
            self.mark(cell, "@return")
            self.execute(cell)
            self.begin(CALL)
            self.stops_at(cell, "@return")
            self.move()
            self.assertEqual(self.finish(), result)

        self.mark(CALL, "@call")
        self.begin(CALL)
        self.stops_at(CALL, "@call")
        self.move("stepIn")
        self.stops_at(timed, "@first")

        self.manager.restart_kernel()
        self.client.wait_for_ready(PATIENCE)
        self.assertFalse(self.ask("debugInfo")["isStarted"])

    def test_files_and_kernels(self):
        self.switch_on()
        module = self.home / "sums.py"
        module.write_text(TOTAL, encoding="utf-8")
        self.ask("setBreakpoints", source={"path": str(module)}, breakpoints=[{"line": line_of(TOTAL, "@return")}])
        self.begin("import numpy as np\nfrom sums import total\n" + CALL)
        self.stops_at(TOTAL, "@return")
        self.move()
        self.assertEqual(self.finish(), "66.0\n")

        self.mark(KERNEL, "@square")
        self.begin(KERNEL)
        for item in range(4):
            self.stops_at(KERNEL, "@square")
            self.assertEqual(self.locals()["i"]["value"], str(item))
            self.move()
        self.assertIn("[0 1 4 9]\n", self.finish())

    def test_filters(self):
        self.execute(RACY)
        filters = [offered["filter"] for offered in self.switch_on()["exceptionBreakpointFilters"]]
        self.assertLessEqual({"uncaught", "race"}, set(filters))
        self.assertIn("Raised in past", self.execute("import numpy as np\npast(np.ones(2))"))
        self.ask("setExceptionBreakpoints", filters=["uncaught", "race"])
        self.begin("past(np.ones(2))")
        self.stops_at(RACY, "@past")
        self.move()
        self.assertIn("Raised in past", self.finish())
        self.begin("last(np.ones(2))")
        self.stops_at(RACY, "@race")
        self.move()
        self.assertIn("iteration 1 writes out[0], which iteration 0 wrote", self.finish())


class VSCode(KernelTest):
    """It leaves a cell's first blank lines out of every line's number."""

    def debug_cell(self, cells, marker):
        self.assertTrue(self.switch_on("vscode")["dapNumba"])
        paths = [self.ask("dumpCell", code=cell)["sourcePath"] for cell in cells]
        line = line_of(cells[0].lstrip(), marker)
        self.ask("setBreakpoints", source={"path": paths[0]}, breakpoints=[{"line": line}])
        self.ask("configurationDone")
        self.assertEqual(self.execute("import debugpy\ndebugpy.debug_this_thread()", silent=True), "")
        self.begin(cells[-1])
        self.stop()
        self.assertEqual((self.frames[0]["source"]["path"], self.frames[0]["line"]), (paths[0], line))
        return paths

    def end_session(self, paths):
        self.move()
        self.assertEqual(self.finish(), "66.0\n")
        self.execute(f"import os\nfor file in {paths!r}:\n    os.remove(file)", silent=True)
        self.assertFalse(os.path.exists(paths[0]))
        self.ask("disconnect", restart=False)
        self.event("terminated")

    def test_debug_cell(self):
        cells = ["\n \n" + TOTAL, CALL]
        self.execute(cells[0])
        paths = self.debug_cell(cells, "@add")
        self.assertEqual(self.locals()["s"]["type"], "float64")
        shown = self.ask("dap-numba/arrayCells", expression="grid[:, 1]", frameId=self.frames[0]["id"])
        self.assertEqual(shown["cells"], ["1.0", "5.0", "9.0"])
        self.ask("dumpCell", code=cells[0])
        self.ask("setBreakpoints", source={"path": "vscode-notebook-cell:/sums.ipynb#W0"}, breakpoints=[])
        self.end_session(paths)

        # A function that is compiled after its file was deleted can be stopped in a later session.
        self.execute("total(np.ones((2, 2), np.int32))")
        self.end_session(self.debug_cell([cells[0], CALL.replace("12.0", "12, dtype=np.int32")], "@return"))
