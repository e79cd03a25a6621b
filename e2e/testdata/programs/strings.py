from numba import njit


@njit
def main():
    text = "héllo"
    for letter in text[:2]:
        text += letter.upper()
    parts = text.split("l")
    return text + "€" + parts[0]
