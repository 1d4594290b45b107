"""The corpora that a recipe lists, and their label sets."""

import tomllib
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mode

from pydantic import TypeAdapter, ValidationError

from hypotaxis.corpora import open_corpus
from hypotaxis.corpora.corpus import SPLITS, Corpus
from hypotaxis.corpora.written import with_attached_punctuation
from hypotaxis.document import Document
from hypotaxis.document.labels import Label, LabelSet, label_set
from hypotaxis.errors import InputError, UsageError
from hypotaxis.files import naming, read_text
from hypotaxis.formats.reading import Reading
from hypotaxis.model.recipe import CorpusEntry, Recipe
from hypotaxis.validation import first_problem

_PLACE = "corpus"
"""The key, in a document's `meta`, of its corpus's place in the recipe."""


def open_corpora(recipe: Recipe, root: Path, reading: Reading | None = None) -> Corpus:
    """All of them as one, each with its own splits."""
    parts = [_open(entry, root, reading) for entry in recipe.corpora]

    def load(split: str) -> list[Document]:
        placed = ((place, document) for place, part in enumerate(parts) for document in part.split(split))
        return [replace(d, meta=d.meta | {_PLACE: place}) if len(parts) > 1 else d for place, d in placed]

    return Corpus(
        ", ".join(part.name for part in parts),
        {split: partial(load, split) for split in SPLITS},
        "\n".join(dict.fromkeys(part.credit for part in parts)),
    )


def by_corpus(recipe: Recipe, documents: list[Document]) -> list[list[Document]]:
    if len(recipe.corpora) == 1:
        return [documents]
    return [[d for d in documents if d.meta[_PLACE] == place] for place in range(len(recipe.corpora))]


def _open(entry: CorpusEntry, root: Path, reading: Reading | None) -> Corpus:
    table = root / entry.splits if entry.splits else None
    corpus = open_corpus(root / entry.path, reading, entry.pdtb_split, table)
    named = _named_label_set(entry)

    def load(split: str) -> list[Document]:
        documents = corpus.split(split)
        if entry.genres:
            documents = [document for document in documents if document.meta.get("genre") in entry.genres]
        if entry.tokenised:
            documents = list(map(with_attached_punctuation, documents))
        # A small file may hold too few labels to tell its scheme by.
        scheme = (
            named.name
            if named
            else mode(d.scheme for d in corpus.split("train") or documents or [Document("")])
        )
        return [replace(document, scheme=scheme, language=entry.language) for document in documents]

    found = {str(document.meta.get("genre")) for document in corpus.split("train")} if entry.genres else set()
    for genre in sorted({*entry.genres} - found):
        raise UsageError(f"{corpus.name} has no training document of the genre {genre!r}. Mend `genres`.")
    return Corpus(
        corpus.name, {split: partial(load, split) for split in SPLITS}, entry.credit or corpus.credit
    )


def _named_label_set(entry: CorpusEntry) -> LabelSet | None:
    name = entry.label_set
    if not name or label_set(name):
        return label_set(name)
    with naming(name):
        try:
            return TypeAdapter(LabelSet).validate_python(tomllib.loads(read_text(Path(name))))
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"this is not valid TOML: {error}. Mend that line.") from None
        except ValidationError as error:
            raise InputError(f"{first_problem(error)}. Mend that value.") from None


def corpus_label_sets(recipe: Recipe, documents: list[Document]) -> list[LabelSet]:
    """The first corpus's comes first."""
    named = {own.name: own for entry in recipe.corpora if (own := _named_label_set(entry))}
    return [
        _completed(
            named.get(name) or label_set(name) or LabelSet(name), [d for d in documents if d.scheme == name]
        )
        for name in dict.fromkeys(document.scheme for document in documents)
    ]


def _completed(known: LabelSet, documents: list[Document]) -> LabelSet:
    """With an entry for each label of the documents that it lacks."""
    roles = defaultdict(set)
    for edu in (edu for document in documents for edu in document.edus or ()):
        if edu.relation and not known.listed_as(edu.relation):
            roles[edu.relation].add(edu.nuclearity or "satellite")
    added = {
        name: Label(known.coarse_class(name), "either" if len(own) > 1 else own.pop())
        for name, own in sorted(roles.items())
    }
    return replace(known, labels=known.labels | added)
