"""The joint network's scores for a whole batch."""

import torch
from torch import Tensor

from hypotaxis.nn.joint import JointNetwork
from hypotaxis.nn.reader import BOUNDARY_TAGS

Tensors = dict[str, Tensor]
_IMPOSSIBLE = -1e4


def word_states(network: JointNetwork, batch: Tensors) -> Tensor:
    subwords = network.reader.encode(batch["ids"], batch.get("mask"))
    rows = batch["word_windows"] * batch["ids"].shape[1] + batch["word_places"]
    return network.reader.tag(subwords[rows], batch["shapes"])[0]


def head_scores(network: JointNetwork, states: Tensor, batch: Tensors, lengths: list[int]) -> Tensors:
    """The logits of every decision that the batch asks for, with its choices along axis 1."""
    tags = network.reader.tags(states)
    (units,) = network.units(states, batch["unit_ranges"], batch["unit_features"])
    context, edges, sums = network.context.read_many(units, lengths)
    scores = {
        "boundaries": tags[:, :BOUNDARY_TAGS],
        "connectives": tags[:, BOUNDARY_TAGS:],
        "parents": network.head_finder(context, batch["unit_documents"]),
    }
    if "splits" in batch:
        splits = batch["splits"]
        table = states.new_full((len(batch["best_splits"]), max(lengths)), _IMPOSSIBLE)
        places = batch["split_spans"], splits[:, 1] - splits[:, 0]
        scores["best_splits"] = table.index_put(
            places, network.splits(edges, sums, splits, batch["split_features"])[0]
        )
    if "nodes" in batch:
        nodes = batch["nodes"], batch["node_heads"], batch["node_features"]
        by_halves, scores["labels_by_heads"] = network.labels(context, sums, *nodes)
        scores["labels_by_halves"] = by_halves[:, :-1]
        scores["continues"] = torch.nn.functional.pad(by_halves[:, -1:], (1, 0))
    if "senses" in batch:
        scores |= _relation_scores(network, states, context, batch)
    return scores


def _relation_scores(network: JointNetwork, states: Tensor, context: Tensor, batch: Tensors) -> Tensors:
    cues = states[batch["cues"].clamp(min=0)] * (batch["cues"] >= 0)[:, None]
    link_types, edges = network.links(context, cues, batch["candidates"], batch["candidate_features"])
    masks = states.new_zeros(len(batch["senses"]), 3, len(batch["sense_words"]))
    masks.index_put_(tuple(batch["sense_members"].T), states.new_ones(()))
    senses, inserted = network.senses(
        states[batch["sense_words"]],
        context[batch["sense_units"]],
        masks,
        batch["sense_firsts"],
        batch["sense_features"],
    )
    return {
        "link_types": link_types,
        "edges": edges.masked_fill(~batch["reachable"][..., None], _IMPOSSIBLE),
        "senses": senses,
        "inserted": inserted,
    }
