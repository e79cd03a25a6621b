import enum

from numba import njit


class State(enum.Enum):
    IDLE = 0
    BUSY = 1


@njit
def main():
    state = State.IDLE
    for _ in range(2):
        state = State.BUSY if state == State.IDLE else State.IDLE
    return state
