"""Text that a window can show."""


def printable(text: str) -> str:
    """With `?` for each byte of a file's name that isn't UTF-8, which Dear ImGui would refuse."""
    return text if text.isascii() else text.encode(errors="replace").decode()
