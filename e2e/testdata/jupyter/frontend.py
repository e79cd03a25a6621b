"""A Jupyter front end for tests, on the installed kernel. dap-numba must be on PATH."""

import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

PATIENCE = 240  # only to end a test that hangs


def install(prefix, *flags):
    command = ["dap-numba", "kernel", "install", "--python", sys.executable, "--prefix", prefix, *flags]
    subprocess.run(command, check=True, capture_output=True)
    return KernelSpecManager(kernel_dirs=[os.path.join(prefix, "share", "jupyter", "kernels")])


def line_of(code, marker):
    return next(number for number, line in enumerate(code.split("\n"), 1) if line.endswith(marker))


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def descendants(pid):
    children = [
        int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
    ]
    return children + [later for child in children for later in descendants(child)]


class Refusal(Exception):
    pass


class KernelTest(unittest.TestCase):
    """Each test has a kernel of its own. As in JupyterLab, a request is over only after its reply and `idle`."""

    maxDiff = None

    def setUp(self):
        home = tempfile.TemporaryDirectory(prefix="é ")
        self.addCleanup(home.cleanup)
        self.home = Path(home.name)
        self.specs = install(home.name)
        self.manager = KernelManager(kernel_name="dap-numba", kernel_spec_manager=self.specs)
        self.manager.start_kernel(cwd=home.name)
        self.addCleanup(lambda: self.manager.shutdown_kernel(now=True))
        self.client = self.manager.client()
        self.client.start_channels()
        self.addCleanup(self.client.stop_channels)
        self.client.wait_for_ready(PATIENCE)
        self.idle, self.events, self.outputs, self.seq = set(), [], [], 0
        self.cell = self.thread = None

    def hear(self):
        message = self.client.get_iopub_msg(timeout=PATIENCE)
        parent = message["parent_header"].get("msg_id")
        if message["msg_type"] == "debug_event":
            self.events.append(message["content"])
        elif message["content"].get("execution_state") == "idle":
            self.idle.add(parent)
        elif parent == self.cell:
            self.outputs.append(message)

    def text(self):
        contents = [message["content"] for message in self.outputs]
        parts = [content.get("text") or "\n".join(content.get("traceback", ())) for content in contents]
        return re.sub(r"\x1b\[[0-9;]*m", "", "".join(parts))

    def begin(self, code, **options):
        # Otherwise ipykernel aborts a cell that comes soon after a failed one, even once it has said that it is idle.
        self.outputs, self.cell = [], self.client.execute(code, stop_on_error=False, **options)

    def finish(self):
        """Give the cell's output."""
        while self.cell not in self.idle:
            self.assertNotIn("stopped", [event["event"] for event in self.events])
            self.hear()
        while (reply := self.client.get_shell_msg(timeout=PATIENCE))["parent_header"]["msg_id"] != self.cell:
            pass
        self.reply = reply["content"]
        self.assertNotEqual(self.reply["status"], "aborted")
        return self.text()

    def execute(self, code, **options):
        self.begin(code, **options)
        return self.finish()

    def ask(self, command, **arguments):
        self.seq += 1
        content = {"seq": self.seq, "type": "request", "command": command, "arguments": arguments}
        request = self.client.session.msg("debug_request", content)
        self.client.control_channel.send(request)
        while (reply := self.client.get_control_msg(timeout=PATIENCE))["msg_type"] != "debug_reply":
            pass
        while request["header"]["msg_id"] not in self.idle:
            self.hear()
        self.assertEqual(reply["content"]["request_seq"], self.seq)
        if not reply["content"]["success"]:
            raise Refusal(reply["content"]["message"])
        return reply["content"]["body"]

    def event(self, name):
        while True:
            while self.events:
                if (event := self.events.pop(0))["event"] == name:
                    return event["body"]
            self.assertFalse(name == "stopped" and self.cell in self.idle, "the cell has ended: " + self.text())
            self.hear()

    def switch_on(self, client="jupyterlab"):
        capabilities = self.ask("initialize", clientID=client, supportsVariablePaging=True)
        self.ask("attach")
        self.event("initialized")
        return capabilities

    def mark(self, code, *markers):
        path = self.ask("dumpCell", code=code)["sourcePath"]
        lines = [{"line": line_of(code, marker)} for marker in markers]
        self.ask("setBreakpoints", source={"path": path}, breakpoints=lines)
        return path

    def stop(self):
        """Wait for one, and give its stack's names."""
        self.stopped = self.event("stopped")
        self.thread = self.stopped["threadId"]
        self.frames = self.ask("stackTrace", threadId=self.thread)["stackFrames"]
        return [frame["name"] for frame in self.frames]

    def stops_at(self, code, marker):
        names = self.stop()
        top = self.frames[0]
        self.assertEqual(
            (self.ask("source", source=top["source"])["content"], top["line"]), (code, line_of(code, marker))
        )
        return names

    def move(self, how="continue"):
        self.ask(how, threadId=self.thread)
        self.event("continued")

    def rows(self, parent):
        rows = self.ask("variables", variablesReference=parent["variablesReference"])["variables"]
        return {row["name"]: row for row in rows}

    def locals(self):
        return self.rows(self.ask("scopes", frameId=self.frames[0]["id"])["scopes"][0])

    def evaluate(self, expression):
        return self.ask("evaluate", expression=expression, frameId=self.frames[0]["id"], context="repl")["result"]
