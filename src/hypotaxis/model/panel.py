"""A panel: further sets of heads, whose scores are averaged with those of a model's main ones.

Adapters learn a treebank by heart, and the heads above them then learn to trust them too far. A panel reads
a layer that was not adapted, and so makes other mistakes. The tasks know nothing of it: each state that they
pass from stage to stage holds the main heads' columns, and then each member's.
"""

import re
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from hypotaxis.model.stage import Shape, Stage, Wide, shapes_of


def agreed(scores: Sequence[Tensor]) -> Tensor:
    """The main heads, which come first, weigh as much as the whole panel."""
    main, *members = scores
    return (main + torch.stack(members).mean(0)) / 2


class Consensus(nn.Module):
    """One stage of the main heads and of each member, called as one."""

    def __init__(self, stage: Stage[Any, Any], modules: Sequence[nn.Module], widths: Sequence[int]) -> None:
        super().__init__()
        self.main, self.panel = modules[0], nn.ModuleList(modules[1:])
        self._gives = stage.gives
        self._sizes = {name: _sizes(shape, widths) for name, shape in shapes_of(stage.takes).items()}
        self._are_states = [bool(_sizes(shape, widths)) for shape in shapes_of(stage.gives).values()]

    def forward(self, **inputs: Tensor) -> Any:
        shares = {name: inputs[name].split_with_sizes(own, -1) for name, own in self._sizes.items() if own}
        answers = [
            module(**inputs | {name: parts[seat] for name, parts in shares.items()})
            for seat, module in enumerate([self.main, *self.panel])
        ]
        outputs = zip(zip(*answers, strict=True), self._are_states, strict=True)
        return self._gives._make(torch.cat(own, -1) if is_state else agreed(own) for own, is_state in outputs)


def _sizes(shape: Shape, widths: Sequence[int]) -> list[int]:
    """The columns that each set of heads has in a state. Anything else has none."""
    last = shape.axes[-1]
    return [last.times * width + last.plus for width in widths] if isinstance(last, Wide) else []


def heads_of_seat(network: nn.ModuleDict, seat: int) -> nn.ModuleDict:
    """One set of heads alone, as it learns. Seat 0 is the main one's."""
    return nn.ModuleDict(
        {name: [m.main, *m.panel][seat] if isinstance(m, Consensus) else m for name, m in network.items()}
    )


def is_in_panel(weight: str) -> bool:
    return ".panel." in weight


def plain_name(weight: str) -> str:
    """The name that it, or its like, has in a model without a panel."""
    return re.sub(r"\.(main|panel\.\d+)(?=\.)", "", weight)
