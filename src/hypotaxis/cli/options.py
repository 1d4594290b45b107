"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from hypotaxis.formats.reading import Reading as Reading

if TYPE_CHECKING:
    from hypotaxis.api.parser import Parser

Inputs = Annotated[
    list[Path] | None,
    Argument(
        metavar="[INPUT]...",
        help="Files or folders; - is standard input, the default.",
        show_default=False,
        readable=False,
    ),
]
Gold = Annotated[Path, Argument(metavar="GOLD", help="An annotated file, a folder of them, or a corpus.")]
From = Annotated[
    str | None, Option("--from", metavar="FORMAT", help="The input's format, if its extension does not say.")
]
To = Annotated[
    str | None,
    Option(
        "--to",
        metavar="FORMAT",
        help="tree, json, html, svg, rs3, rs4, rsd, dis, scidtb, conllu, tok, rels, pdtb, pdtb2, "
        "conll16, edus or text. Without it, the extension of -o decides.",
    ),
]
Out = Annotated[
    str | None,
    Option(
        "-o", "--output", metavar="PATH", help="A file or, for several documents, a folder or a .jsonl file."
    ),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The input's encoding, if it is not UTF-8.")]
Include = Annotated[
    list[str] | None,
    Option(metavar="GLOB", help="Of a folder, read only the files that match, such as '*.pdf'. Repeatable."),
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column of a table, or key of JSON Lines, with the text.")
]
IdColumn = Annotated[str | None, Option(metavar="NAME", help="The column or key that names each document.")]
Split = Annotated[str | None, Option(metavar="NAME", help="Read a corpus's train, dev or test split.")]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="NAME|DIR",
        help="default, fast, accurate, multilingual or a folder. Repeat it for a vote among dai2018 models.",
    ),
]
Threads = Annotated[int | None, Option(metavar="N", min=1, help="Cores to use. By default all, up to 8.")]
Device = Annotated[
    str | None, Option(metavar="NAME", help="Run accurate or multilingual on a GPU, such as cuda or mps.")
]
Scheme = Annotated[
    str | None,
    Option(metavar="NAME", help="A treebank's labels and units. multilingual has gum, rrt, persian and pcc."),
]
Language = Annotated[
    str | None,
    Option(metavar="TAG", help="The texts' language, such as de. Else the file or the model says."),
]
Keep = Annotated[
    Literal["edus", "arguments"] | None, Option(help="Keep the input's EDUs, or its relations' arguments.")
]
Units = Annotated[Literal["edus", "sentences"], Option(help="The tree's leaves.")]
Only = Annotated[
    Literal["edus", "tree", "relations"] | None, Option(help="Predict this layer, and skip the others.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
MaxWords = Annotated[
    int, Option(metavar="N", min=1, help="The limit in words. A Chinese or Japanese character is one.")
]
Dependencies = Annotated[
    Literal["li", "chain", "hirao"], Option(help="Where the later members of a multinuclear relation attach.")
]
Parseval = Annotated[Literal["original", "rst"], Option(help="Original Parseval, or RST-Parseval.")]
Average = Annotated[Literal["micro", "macro"], Option(help="Average Parseval over nodes, or over documents.")]
Labels = Annotated[Literal["coarse", "fine"], Option(help="Compare the tree's classes, or its full labels.")]
Level = Annotated[int, Option(min=1, max=2, help="The level at which senses are compared.")]
Classes = Annotated[
    Literal["all", "pdtb2", "pdtb3"],
    Option(help="At level 2, score all implicit senses, or the usual 11 or 14."),
]
PdtbSplit = Annotated[Literal["ji", "lin"], Option(help="Which sections of the PDTB make up each split.")]


@dataclass(frozen=True)
class Parsing:
    """What a user may say about the parser."""

    models: list[str] | None = None
    threads: int | None = None
    device: str | None = None
    scheme: str | None = None
    language: str | None = None

    def parser(self) -> "Parser":
        from hypotaxis.api.parser import Parser

        return Parser(
            self.models or "default",
            threads=self.threads,
            device=self.device or "cpu",
            scheme=self.scheme,
            language=self.language,
        )


_GROUPS: dict[type, dict[str, Any]] = {
    Parsing: {"models": Models, "threads": Threads, "device": Device, "scheme": Scheme, "language": Language},
    Reading: {
        "format": From,
        "encoding": Encoding,
        "include": Include,
        "text_column": TextColumn,
        "id_column": IdColumn,
    },
}


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer an option for each field of a command's `Reading` and `Parsing` parameters."""
    parameters = inspect.signature(command).parameters.values()
    groups = {item.name: item.annotation for item in parameters if item.annotation in tuple(_GROUPS)}
    shown = [item for item in parameters if item.name not in groups] + [
        inspect.Parameter(field, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for group in groups.values()
        for field, option in _GROUPS[group].items()
    ]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field: values.pop(field) for field in _GROUPS[group]})
        command(**values)

    run.__signature__ = inspect.Signature(shown)  # type: ignore[attr-defined]
    run.__annotations__ = {item.name: item.annotation for item in shown}
    return run
