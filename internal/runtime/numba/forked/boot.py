"""The first Python that a copy runs. It fetches the rest from the adapter, so it works in any program.

An error here must end the copy, since the program's own hook would report it on the program's own streams.
"""

import sys


def boot(address: str) -> None:
    path = sys.path[:]
    # The program's folder may hold a module with a standard name.
    sys.path[:] = [entry for entry in path if "/lib" in entry and "/python3" in entry] or path
    import _socket
    import gc

    gc.disable()  # a finalizer of the program's might delete its files
    import json

    adapter = _socket.socket(_socket.AF_UNIX)
    adapter.settimeout(None)
    adapter.connect(address)
    descriptors = adapter.recvmsg(1, _socket.CMSG_SPACE(8))[1][0][2]
    stream = open(adapter.detach(), "rb")  # noqa: SIM115
    for name, text in json.loads(stream.readline()):
        module = sys.modules[name] = type(sys)(name)
        module.__package__, module.__path__ = "_dap_numba_copy", []
        exec(compile(text, f"<{name}>", "exec"), vars(module))
    sys.path[:] = path
    module.serve(stream, *memoryview(descriptors).cast("i"))
