"""A decision's loss: against its right answers, or against its teachers' probabilities."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, kl_div

from hypotaxis.model.lessons import IGNORED, IMPOSSIBLE, Decision

# Teachers are too sure of themselves, and their second choices teach too (Hinton et al. 2015).
_TEMPERATURE = 2.0


class Loss(NamedTuple):
    weighted_sum: Tensor
    questions: int


def gold_loss(decision: Decision) -> Loss:
    scores, right = decision.scores, torch.as_tensor(decision.right, device=decision.scores.device)
    if right.dtype == torch.bool:
        losses = scores.logsumexp(1) - scores.masked_fill(~right, IMPOSSIBLE).logsumexp(1)
    else:
        losses = cross_entropy(scores, right, reduction="none")
    return _summed(losses, decision)


def taught_loss(decision: Decision, teachers: Sequence[Decision]) -> Loss:
    """The divergence from the teachers' mean."""
    taught = torch.stack([(teacher.scores / _TEMPERATURE).softmax(1) for teacher in teachers]).mean(0)
    gaps = kl_div((decision.scores / _TEMPERATURE).log_softmax(1), taught, reduction="none").sum(1)
    return _summed(_TEMPERATURE**2 * gaps, decision)


def _summed(losses: Tensor, decision: Decision) -> Loss:
    """Only questions with an answer count."""
    answered = decision.right.any(1) if decision.right.dtype == bool else decision.right != IGNORED
    total = (losses * torch.as_tensor(answered, device=losses.device)).sum()
    return Loss(decision.weight * total, int(answered.sum()))


def batch_loss(documents: Iterable[dict[str, Loss]]) -> Tensor:
    """Each kind of decision is averaged over all of the batch's questions of that kind."""
    by_kind = defaultdict(list)
    for losses in documents:
        for kind, loss in losses.items():
            by_kind[kind].append(loss)
    means = [
        torch.stack([loss.weighted_sum for loss in own]).sum() / max(sum(loss.questions for loss in own), 1)
        for own in by_kind.values()
    ]
    return torch.stack(means).sum()
