"""The joint model over a large encoder that is not in its folder: only heads and adapters are."""

import os

from hypotaxis.errors import ModelError
from hypotaxis.features.subwords import SubwordEncoder
from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.weights import load_weights
from hypotaxis.nn.adapters import add_adapters, merge_adapters
from hypotaxis.nn.bridge import SideBySideScorer, tensors
from hypotaxis.nn.hub import load_encoder
from hypotaxis.nn.joint import JointNetwork
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.systems.joint.system import JointSystem


class AdaptedSettings(JointSettings):
    encoder: str
    frozen_layers: int
    adapter_rank: int


def load(folder: ModelFolder, threads: int) -> JointSystem:
    network, subwords = load_network(folder)
    return JointSystem(folder.settings(AdaptedSettings), subwords, SideBySideScorer(network, threads))


def load_network(folder: ModelFolder) -> tuple[JointNetwork, SubwordEncoder]:
    settings = folder.settings(AdaptedSettings)
    name = os.environ.get("HYPOTAXIS_ENCODER") or settings.encoder
    encoder, subwords = load_encoder(name)
    add_adapters(encoder, settings.frozen_layers, max(settings.layers), settings.adapter_rank)
    network = JointNetwork(encoder, dropout=0, syntax_tags=0, **settings.network_sizes())
    try:
        unused = network.load_state_dict(tensors(load_weights(folder)), strict=False).unexpected_keys
    except RuntimeError:
        unused = ["another size"]
    if unused:
        raise ModelError(
            f"{folder.path}: {name} is not the encoder that it was trained on. Restore that one."
        )
    merge_adapters(encoder)
    return network, subwords
