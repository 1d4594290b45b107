"""A treebank's text as people write it, without the spaces and marks that its makers added."""

from collections.abc import Callable
from dataclasses import replace

import regex

from hypotaxis.document import Document
from hypotaxis.document.alignment import move_onto

_ADDED_SPACE = regex.compile(r" +(?=[,.;:!?%\p{Pe}\p{Pf}،؛؟…]+(?:\s|$))|(?<=(?:^|\s)[\p{Ps}\p{Pi}]) +")
_QUOTATION = regex.compile(r'(?<!\S)" ([^"]+) "')


def with_attached_punctuation(document: Document) -> Document:
    text = _ADDED_SPACE.sub("", _QUOTATION.sub(r'"\1"', document.text))
    return replace(move_onto(document, text), original=None)


def rewritten(tree: Document, rewrite: Callable[[str], str]) -> Document:
    """The same tree over each EDU's new text. A line break at an EDU's start goes before it."""
    text, edus = "", []
    for edu in tree.edus or ():
        own = rewrite(edu.text)
        if text:
            text += "\n\n" if own.startswith("\n") else " "
        edus.append(replace(edu, start=len(text), end=len(text) + len(own.strip())))
        text += own.strip()
    return Document(text, tree.id, tree.scheme, tree.meta, edus=tuple(edus), source=tree.source)
