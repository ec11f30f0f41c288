"""Long text, a page at a time."""

PAGE = 12_000
"""Bytes of UTF-8, which follow tokens more closely than characters do: about 3,000 of them."""


def split(text: bytes, size: int = PAGE) -> list[bytes]:
    """A page ends with a line if one ends nearby, and never inside a character."""
    pages, start = [], 0
    while len(text) - start > size:
        end = text.rfind(b"\n", start + size * 3 // 4, start + size) + 1 or start + size
        while text[end] & 0xC0 == 0x80:
            end -= 1
        pages.append(text[start:end])
        start = end
    return [*pages, text[start:]]
