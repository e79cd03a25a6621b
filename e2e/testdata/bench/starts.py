"""starts.py threads | forks: prints the seconds taken to start 400 idle threads, or to run 8 forked children."""

import os
import sys
import threading
import time

from numba import njit


@njit
def square(x: int) -> int:
    return x * x


def threads() -> None:
    for _ in range(400):
        threading.Thread(target=end.wait).start()


def forks() -> None:
    for _ in range(8):
        child = os.fork()
        if not child:
            os._exit(square(2))
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 4


end = threading.Event()
square(0)
start = time.perf_counter()
{"threads": threads, "forks": forks}[sys.argv[1]]()
print(time.perf_counter() - start)
end.set()
