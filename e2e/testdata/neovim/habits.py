import multiprocessing
import os
import signal
import sys
import time
from pathlib import Path

from numba import njit


@njit
def square(x):
    return x * x  # @square


def work(x):
    Path(f"started-{x}").touch()
    while len(list(Path().glob("started-*"))) < 2:  # so that each worker gets one
        time.sleep(0.01)
    return square(x)


def clean_up(*_):
    time.sleep(0.5)
    Path("cleaned").touch()
    sys.exit()


if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        squares = pool.map(work, [2, 3], chunksize=1)
    signal.signal(signal.SIGTERM, clean_up)
    Path("result").write_text(f"{squares} {os.environ['GREETING']} {sys.argv[1:]}")
    signal.pause()
