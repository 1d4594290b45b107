"""What a joint model's manifest says about it."""

from typing import Any, Literal

from pydantic import BaseModel

from hypotaxis.document.layers import RelationType
from hypotaxis.features.subwords import SpecialIds

Direction = Literal["NS", "SN", "NN"]
LINK_TYPES: tuple[RelationType, ...] = ("norel", "implicit", "entrel", "hypophora")


class JointSettings(BaseModel):
    scheme: str
    language: str
    special: SpecialIds
    window: int
    margin: int
    layers: list[int]
    width: int
    slots: int = 0
    labels: list[tuple[Direction, str]]
    """Empty for a model that was trained on EDUs without trees."""
    senses: list[str] = []
    """Empty for a model that was trained without PDTB-style relations."""
    inserted: list[str] = []
    inserted_by_sense: dict[str, list[int]] = {}
    connective_senses: dict[str, dict[str, int]] = {}
    sense_transitions: list[list[float]] = []
    arc_weights: list[float] = []
    sense_temperatures: tuple[float, float] = (1.0, 1.0)
    """For explicit relations, and for the others."""

    def network_sizes(self) -> dict[str, Any]:
        counts = {
            "labels": self.labels,
            "link_types": LINK_TYPES,
            "senses": self.senses,
            "inserted": self.inserted,
        }
        return {"layers": self.layers, "width": self.width, "slots": self.slots} | {
            name: len(items) for name, items in counts.items()
        }
