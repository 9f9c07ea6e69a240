"""A wiki link travels in a text as `\\x01 target \\x02 label \\x03`, in characters XML cannot hold."""

import re

LINK = re.compile("\x01([^\x01-\x03]*)\x02([^\x01-\x03]*)\x03")
_MARKS = re.compile("\x01[^\x01-\x03]*\x02|[\x01-\x03]")


def linked(target: str, label: str) -> str:
    return f"\x01{target}\x02{label}\x03"


def unlinked(text: str) -> str:
    return _MARKS.sub("", text) if "\x01" in text or "\x02" in text or "\x03" in text else text


def masked(text: str) -> str:
    """The text at the same length with each link as one word, to find places outside the links."""
    return LINK.sub(lambda link: "X".ljust(len(link[0]), "x"), text)
