"""The joint model's losses: against gold labels, and against its teachers' probabilities."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, kl_div

from hypotaxis.training.joint.examples import IGNORED
from hypotaxis.training.joint.forward import Tensors

# Each decision's target in the batch, and its weight.
_DECISIONS = {
    "boundaries": ("boundaries", 6.0),
    "connectives": ("connectives", 5.0),
    "best_splits": ("best_splits", 1.0),
    "labels_by_halves": ("labels", 0.5),
    "labels_by_heads": ("labels", 0.5),
    "continues": ("continues", 0.5),
    "link_types": ("link_types", 0.6),
    "edges": ("edges", 0.6),
    "inserted": ("inserted", 0.15),
}
_SYNTAX, _PARENTS, _FINE_SENSES, _COARSE_SENSES = 0.4, 0.3, 0.5, 0.4
# Teachers are too sure of themselves, and their second choices teach too (Hinton et al. 2015).
_TEMPERATURE = 2.0


def gold_loss(scores: Tensors, syntax: Tensor, batch: Tensors, same_class: Tensor) -> Tensor:
    """`same_class` says which senses share a top-level class."""
    terms = [
        weight * _entropy(scores[name], batch[target])
        for name, (target, weight) in _DECISIONS.items()
        if name in scores
    ]
    terms += [_SYNTAX * _entropy(syntax, column) for column in batch["syntax"].T]
    terms.append(_PARENTS * _entropy(scores["parents"], batch["parents"]))
    if "senses" in scores:
        # A relation may have two senses, and either is right.
        gold, probabilities = batch["senses"], scores["senses"].softmax(-1)
        for weight, right in ((_FINE_SENSES, gold), (_COARSE_SENSES, (gold @ same_class).clamp(max=1))):
            terms.append(-weight * ((probabilities * right).sum(1) + 1e-9).log().mean())
    return torch.stack(terms).sum()


def taught_loss(scores: Tensors, teachers: Sequence[Tensors], batch: Tensors) -> Tensor:
    """The divergence from the teachers' mean, wherever the batch has a label."""
    terms = [_PARENTS * _entropy(scores["parents"], batch["parents"])]
    for name, (target, weight) in (_DECISIONS | {"senses": ("", _FINE_SENSES + _COARSE_SENSES)}).items():
        if name in scores:
            taught = torch.stack([(teacher[name] / _TEMPERATURE).softmax(1) for teacher in teachers]).mean(0)
            gaps = kl_div((scores[name] / _TEMPERATURE).log_softmax(1), taught, reduction="none").sum(1)
            counts = batch[target] != IGNORED if target else torch.ones_like(gaps)
            terms.append(weight * _TEMPERATURE**2 * (gaps * counts).sum() / counts.sum().clamp(min=1))
    return torch.stack(terms).sum()


def _entropy(logits: Tensor, targets: Tensor) -> Tensor:
    return cross_entropy(logits, targets, reduction="sum") / (targets != IGNORED).sum().clamp(min=1)
