"""What the dependency parsers share: their labels, and the way from heads to a document."""

from abc import ABC, abstractmethod
from dataclasses import replace

from pydantic import BaseModel

from hypotaxis.document import Document, Edu, nodes
from hypotaxis.document.layers import Nuclearity
from hypotaxis.model.folder import ModelFolder, damaged
from hypotaxis.model.system import Keep, Request
from hypotaxis.model.weights import Array, dense, load_weights
from hypotaxis.papers.jia2018.arc_eager import NONE
from hypotaxis.papers.jia2018.edu_table import EduTable


class ArcSettings(BaseModel):
    scheme: str
    pipeline: str
    labels: list[tuple[str, Nuclearity]]


class ArcSystem(ABC):
    needs: Keep | None = "edus"
    settings: ArcSettings

    @abstractmethod
    def predict(self, table: EduTable) -> tuple[list[int], list[int]]:
        """Each EDU's head and label. The root's head is NONE."""

    def check_size(self, edus: int) -> None:  # noqa: B027 (most parsers have no limit)
        """Refuse a document before any work is done on it."""

    def parse(self, document: Document, request: Request) -> Document:
        edus = [Edu(*edu.span) for edu in document.edus or ()]
        if edus and request.only != "edus":
            self.check_size(len(edus))
            heads, labels = self.predict(EduTable.of(document, self.settings.pipeline))
            edus = nodes.nearest_first(
                [
                    edu if head == NONE else Edu(*edu.span, head, *self.settings.labels[label])
                    for edu, head, label in zip(edus, heads, labels, strict=True)
                ]
            )
        bare = Document(document.text, document.id, self.settings.scheme, document.meta)
        return replace(bare, paragraphs=document.paragraphs, sentences=document.sentences, edus=tuple(edus))


def load_tables(folder: ModelFolder, **shapes: tuple[int, ...]) -> list[Array]:
    """A linear model's sparse tables. They must be these, all and only, in these shapes."""
    weights = load_weights(folder)
    wanted = {f"{name}.{part}" for name in shapes for part in ("places", "values", "shape")}
    for name in sorted(wanted ^ weights.keys()):
        raise damaged(
            folder.path, f"the weight {name} is {'missing' if name in wanted else 'not one of its own'}"
        )
    for name, shape in shapes.items():
        if (found := tuple(weights[f"{name}.shape"].tolist())) != shape:
            raise damaged(folder.path, f"the weight {name} has the shape {found}, and should have {shape}")
    return [dense(name, weights) for name in shapes]
