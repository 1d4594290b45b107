"""Keeping users' text legal in XML, and inert in a terminal."""

import re

from hypotaxis.errors import warn

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def legal_xml(text: str, name: str) -> str:
    """One character stands for one, so offsets hold."""
    legal, count = _FORBIDDEN_IN_XML.subn("\ufffd", text)
    if count:
        warn(f"{name}: wrote U+FFFD for the control characters that XML forbids.")
    return legal


def printable(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))
