"""Marks off, in a message to a model, text that is not the user's own words."""

import re


def fenced(tag: str, text: str, about: str = "") -> str:
    """Nothing in the text can end the block, however it spells the closing tag."""
    inert = re.sub(rf"(?i)<(?=\s*/\s*{tag})", "&lt;", text)
    return f"<{tag}{about and ' '}{about}>\n{inert}\n</{tag}>"
