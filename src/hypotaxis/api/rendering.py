"""Documents as the text of a format, with a warning for each layer that it cannot hold."""

from collections.abc import Iterable, Iterator

from hypotaxis.document import Document
from hypotaxis.errors import InputError, UsageError, warn
from hypotaxis.files import naming
from hypotaxis.formats.disrpt.rels_writer import RelsFile
from hypotaxis.formats.format import Format
from hypotaxis.formats.sources import OnError, fail


class Renderer:
    def __init__(self, format: Format, width: int | None = None) -> None:
        """`width` is that of the terminal for which the `tree` view is wrapped."""
        self.format, self.width = format, width
        self._reported: set[str] = set()

    def check(self, document: Document) -> None:
        format = self.format
        if format.needs and all(getattr(document, layer) is None for layer in format.needs):
            raise InputError(
                f"{document.id}: it has no {format.needs[0].replace('edus', 'EDUs')} to write as "
                f"{format.name}. Use `hypotaxis parse` to predict them."
            )
        if dropped := [layer for layer in format.dropped(document) if layer not in self._reported]:
            self._reported.update(dropped)
            warn(f"{format.name} cannot hold these, and drops them: {', '.join(dropped)}. json keeps all.")

    def one(self, document: Document) -> str:
        return "".join(self.joined([document]))

    def joined(self, documents: Iterable[Document], on_error: OnError = fail) -> Iterator[str]:
        """The pieces of one file. Nothing comes unless some document could be written."""
        count = 0
        pages = []
        name, _, year = self.format.name.partition("-")
        rows = RelsFile(int(year) if year else None) if name == "rels" else None
        for document in documents:
            if count and not self.format.joins:
                raise UsageError(f"one {self.format.name} file holds one document. Name a folder with -o.")
            try:
                self.check(document)
                if self.format.name == "html":
                    pages.append(document)
                else:
                    with naming(document.id):
                        yield rows.add(document) if rows else self._text(document, count)
                count += 1
            except InputError as error:
                on_error(error)
        if rows and count:
            yield rows.finish()
        if pages:
            from hypotaxis.views.page import html_page

            yield html_page(pages)

    def _text(self, document: Document, position: int) -> str:
        if self.format.write:
            return self.format.write(document)
        if self.format.name == "svg":
            from hypotaxis.views.diagram import svg_diagram

            return svg_diagram(document)
        from hypotaxis.views.terminal import outline

        return "\n" * (position > 0) + outline(document, self.width, with_key=position == 0)
