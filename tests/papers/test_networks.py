from itertools import pairwise, product

import numpy as np
import pytest
import torch

from hypotaxis.model.heads import CohesionMemory
from hypotaxis.model.relations.chains import ChainScores
from hypotaxis.papers.dai2018.network import Crf
from hypotaxis.papers.lstm import BiLstm
from hypotaxis.papers.sequences import weighted_pool


@pytest.mark.parametrize("length", [1, 2, 3, 4])
@torch.no_grad()
def test_the_crf_against_enumeration(length):
    torch.manual_seed(length)
    crf, emissions = Crf(4), torch.randn(1, 5, 4)
    for parameter in crf.parameters():
        parameter.normal_()
    paths = list(product(range(4), repeat=length))
    scores = torch.stack(
        [
            crf.start[p[0]]
            + crf.stop[p[-1]]
            + emissions[0, range(length), p].sum()
            + sum(crf.transitions[a] for a in pairwise(p))
            for p in paths
        ]
    )
    lengths, chances = torch.tensor([length]), scores.softmax(0)
    assert crf.log_partition(emissions, lengths).item() == pytest.approx(scores.logsumexp(0).item(), abs=1e-4)

    gold = torch.zeros(1, 5, 4, dtype=torch.bool)
    gold[0, :, 1] = gold[0, 0, 3] = True
    both = sum(chance for p, chance in zip(paths, chances, strict=True) if gold[0, range(length), p].all())
    assert crf.log_likelihood(emissions, gold, lengths).item() == pytest.approx(both.log().item(), abs=1e-4)

    chain = ChainScores(*(part.detach().numpy() for part in (crf.transitions, crf.start, crf.stop)))
    own = emissions[0, :length].numpy()
    assert tuple(chain.viterbi(own)) == paths[scores.argmax()]
    marginals = [
        [chances[[p[step] == tag for p in paths]].sum() for tag in range(4)] for step in range(length)
    ]
    assert chain.marginals(own) == pytest.approx(np.array(marginals), abs=1e-4)


@pytest.mark.parametrize("lengths", [[2, 40, 1, 7, 30, 7], [1], [1, 1]])
def test_the_lstm_and_its_gradients_against_torchs_own(lengths):
    torch.manual_seed(0)
    ours, theirs = BiLstm(3, 4), torch.nn.LSTM(3, 4, bidirectional=True)
    for direction, suffix in enumerate(("l0", "l0_reverse")):
        for name, own in (
            ("weight_ih", ours.from_input),
            ("weight_hh", ours.from_state),
            ("bias_ih", ours.bias),
        ):
            getattr(theirs, f"{name}_{suffix}").data.copy_(own[direction].T.squeeze(1))
        getattr(theirs, f"bias_hh_{suffix}").data.zero_()
    items, mix = torch.randn(sum(lengths), 3, requires_grad=True), torch.randn(sum(lengths), 8)
    found, expected = (
        ours(items, torch.tensor(lengths)),
        torch.cat([theirs(part)[0] for part in items.split(lengths)]),
    )
    assert torch.allclose(found, expected, atol=1e-5)
    by_item, by_weight = torch.autograd.grad((found * mix).sum(), [items, ours.from_state])
    expected = torch.autograd.grad(
        (expected * mix).sum(), [items, theirs.weight_hh_l0, theirs.weight_hh_l0_reverse]
    )
    assert torch.allclose(by_item, expected[0], atol=1e-5)
    assert torch.allclose(by_weight.mT, torch.stack(expected[1:]), atol=1e-4)


def test_sequences_are_pooled_as_if_alone():
    lengths, items = torch.tensor([2, 20, 1]), torch.randn(23, 3)
    parts = items.split(lengths.tolist())
    pooled = torch.stack([part[:, 0].softmax(0) @ part for part in parts])
    assert torch.allclose(weighted_pool(items, items[:, :1], lengths), pooled, atol=1e-5)


@torch.no_grad()
def test_the_cohesion_memory_follows_equations_1_to_3():
    torch.manual_seed(0)
    memory, unit = CohesionMemory(5, 6, 15.0), torch.randn(6)
    weights = torch.stack(
        [torch.exp(15 * unit @ slot / (unit.norm() * slot.norm())) for slot in memory.slots]
    )
    assert torch.allclose(
        memory(unit[None])[0], torch.cat([unit, weights / weights.sum() @ memory.slots]), atol=1e-5
    )
