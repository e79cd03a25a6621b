import hashlib


def digest(array):
    """A line that changes with any bit of an array."""
    return f"{array.dtype}{array.shape} {array.ravel()[:3]} {hashlib.sha256(array.tobytes()).hexdigest()[:16]}"
