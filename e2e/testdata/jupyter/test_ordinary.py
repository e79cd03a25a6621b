"""With debugging off, it is an ordinary kernel that also sees into compiled code."""

import importlib.util
import os
import signal
import socket
import subprocess
import sys
import time

import zmq
from frontend import PATIENCE, KernelTest, descendants, is_alive, line_of, until
from jupyter_client.session import Session

FAULTY = """
import numpy as np
from numba import njit, prange

@njit
def pick(a, at):
    twice = 2 * at
    return a[twice]  # @raise

@njit(parallel=True)
def pick_all(a, faulty):
    for i in prange(8):
        a[i] = pick(a, 4 if i == faulty else 0)

@njit(boundscheck=False)
def wild(a, far):
    a[far] = 1  # @crash
"""

ENDLESS = """import numpy as np
from numba import njit, prange

@njit
def spin(flags):
    turns = 0
    while flags[0] + turns >= 0:
        turns ^= 1
    return turns

@njit(parallel=True)
def spin_all(flags):
    total = 0
    for i in prange(8):
        total += spin(flags)
    return total

flags = np.full(1, -1)
spin(flags), spin_all(flags)
flags[0] = 0
"""

SERVER = """from jupyter_client.manager import start_new_kernel
kept = start_new_kernel(kernel_name="dap-numba")
print(flush=True)
input()
"""


class Ordinary(KernelTest):
    def test_cells(self):
        self.assertEqual(self.execute("kept = 6 * 7\nprint(kept)"), "42\n")
        self.execute("from IPython.display import HTML\nHTML('<b>é</b>')")
        self.assertEqual(self.outputs[-1]["content"]["data"]["text/html"], "<b>é</b>")
        self.assertIn("Wall time", self.execute("%%time\n!echo from a shell"))
        self.assertEqual(self.execute("import os\nprint(os.getcwd())"), f"{self.home}\n")
        self.assertIn("kept", self.client.complete("kep", reply=True, timeout=PATIENCE)["content"]["matches"])
        self.assertEqual(len(self.execute("print('x' * 20_000_000)")), 20_000_001)

        self.begin("print(input('Name? ').upper())", allow_stdin=True)
        self.assertEqual(self.client.get_stdin_msg(timeout=PATIENCE)["content"]["prompt"], "Name? ")
        self.client.input("ada")
        self.assertEqual(self.finish(), "ADA\n")

        if importlib.util.find_spec("ipywidgets"):
            self.execute("import ipywidgets\nslider = ipywidgets.IntSlider()")
            comm = [message for message in self.outputs if message["msg_type"] == "comm_open"][-1]["content"]["comm_id"]
            update = {"comm_id": comm, "data": {"method": "update", "state": {"value": 9}, "buffer_paths": []}}
            self.client.shell_channel.send(self.client.session.msg("comm_msg", update))
            self.assertEqual(self.execute("print(slider.value)"), "9\n")

        self.manager.restart_kernel()
        self.client.wait_for_ready(PATIENCE)
        self.assertIn("NameError", self.execute("kept"))
        processes = [self.manager.provisioner.pid, *descendants(self.manager.provisioner.pid)]
        self.client.shutdown()
        self.assertEqual(self.manager.provisioner.process.wait(PATIENCE), 0)
        until(lambda: not any(map(is_alive, processes)))

    def test_faults(self):
        self.execute(FAULTY)
        output = self.execute("pick(np.arange(3.0), 4)")
        self.assertIn(f"Raised in pick at Cell In[1], line {line_of(FAULTY, '@raise')}\n    return a[twice]", output)
        self.assertIn("twice: int64 = 8", output)
        self.assertEqual(self.reply["ename"], "IndexError")

        self.assertIn("Numba has no getitem(unicode_type, float64).\nRaised in pick", self.execute("pick('a', 4.0)"))
        # The main thread runs the first pass, and its error becomes a SystemError's cause. A worker's is lost.
        for faulty in (0, 7):
            self.assertIn("Raised in pick", self.execute(f"pick_all(np.ones(8), {faulty})"))

        # One that is caught is not shown, even with another like it.
        catching = "for at in range(2, 400):\n    try: pick(np.ones(3), at)\n    except IndexError: pass\n"
        self.assertEqual(self.execute(catching), "")
        self.assertNotIn("Raised in", self.execute(catching + "[][0]"))
        output = self.execute(catching.replace("pass", "\n        if at == 399: raise"))
        self.assertEqual("Raised in" in output, "twice: int64 = 798" in output)

        self.begin("wild(np.ones(3), 2**44)")
        while "far: int64 = 17592186044416" not in self.text():
            self.hear()
        self.assertRegex(
            self.text(), rf"^SIGSEGV.*\nRaised in wild at Cell In\[1\], line {line_of(FAULTY, '@crash')}\n"
        )
        self.assertEqual(self.manager.provisioner.process.wait(PATIENCE), 128 + signal.SIGSEGV)

    def interrupt(self, call):
        """The file shows that the cell has begun. Its CPU time then shows that it is in the call."""
        pid = int(self.execute("import os; print(os.getpid())"))
        started = self.home / "started"
        self.begin(f"open('started', 'w').close(); {call}")
        until(started.exists)
        started.unlink()
        if "sleep" not in call:
            begun = self.ticks(pid)
            until(lambda: self.ticks(pid) > begun + 20)
        self.manager.interrupt_kernel()
        output = self.finish()
        self.assertEqual(self.reply.get("ename"), "KeyboardInterrupt", output)
        return output

    def ticks(self, pid):
        with open(f"/proc/{pid}/stat") as file:
            return int(file.read().rpartition(") ")[2].split()[11])

    def test_interrupts(self):
        self.execute(ENDLESS)
        self.client.control_channel.send(self.client.session.msg("interrupt_request"))  # no cell is running
        self.assertEqual(self.client.get_control_msg(timeout=PATIENCE)["content"], {"status": "ok"})
        self.assertEqual(self.execute("print(spin_all(flags - 1))"), "0\n")
        for _ in range(2):
            self.assertRegex(
                self.interrupt("spin(flags)"),
                r"Interrupted in spin at Cell In\[1\], line [78]\n(.*\n)*  turns: int64 = [01]",
            )
        self.assertIn("Interrupted in spin at", self.interrupt("spin_all(flags)"))
        self.interrupt("import time; time.sleep(600)")

        # At a stop it waits, however long that is.
        self.switch_on()
        self.mark(ENDLESS, "turns ^= 1")
        self.begin("spin(flags)")
        self.stop()
        self.mark(ENDLESS)
        self.manager.interrupt_kernel()
        time.sleep(1)
        self.move()
        self.assertIn("Interrupted in spin at", self.finish())
        self.assertEqual(self.execute("print(spin(flags - 1), spin_all(flags - 1), flags)"), "0 0 [0]\n")

    def test_other_clients(self):
        info = self.manager.get_connection_info()
        context = zmq.Context()
        self.addCleanup(context.destroy, 0)
        for channel in ("control", "iopub", "hb"):
            self.addCleanup(socket.create_connection((info["ip"], info[channel + "_port"])).close)  # it says nothing
        stalled = context.socket(zmq.SUB)
        stalled.rcvhwm = 1
        stalled.subscribe(b"")
        stalled.connect(f"tcp://{info['ip']}:{info['iopub_port']}")
        stalled.poll(PATIENCE * 1000)
        self.assertEqual(len(self.execute("for _ in range(300): print('x' * 99_999, flush=True)")), 30_000_000)

        # Only the second of these has the key. Requests of one connection are taken in order.
        control = context.socket(zmq.DEALER)
        control.connect(f"tcp://{info['ip']}:{info['control_port']}")
        Session(key=b"another").send(control, "debug_request", {"seq": 1, "command": "initialize", "arguments": {}})
        Session(key=info["key"]).send(control, "debug_request", {"seq": 2, "command": "debugInfo"})
        answer = Session(key=info["key"]).recv(control, 0)[1]["content"]
        self.assertEqual((answer["request_seq"], answer["body"]["isStarted"]), (2, False))

    def test_death_of_the_proxy(self):
        folder = os.path.dirname(os.path.dirname(self.ask("debugInfo")["tmpFilePrefix"]))
        self.execute("import subprocess\nchild = subprocess.Popen(['sleep', '600'])")
        proxy = self.manager.provisioner.pid
        processes = descendants(proxy)
        self.assertGreaterEqual(len(processes), 3)
        os.kill(proxy, signal.SIGKILL)
        until(lambda: not any(map(is_alive, processes)) and not os.path.exists(folder))

    def test_death_of_the_server(self):
        environment = {**os.environ, "JUPYTER_PATH": str(self.home / "share" / "jupyter")}
        with subprocess.Popen(
            [sys.executable, "-c", SERVER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        ) as server:
            server.stdout.readline()
            processes = descendants(server.pid)
            server.kill()
        self.assertGreaterEqual(len(processes), 3)
        until(lambda: not any(map(is_alive, processes)))
