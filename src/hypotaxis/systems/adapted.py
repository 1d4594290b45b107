"""The joint model over a large encoder that is not in its folder: only heads and adapters are."""

from hypotaxis.errors import ModelError
from hypotaxis.nn.adapters import add_adapters
from hypotaxis.nn.bridge import TorchScorer, tensors
from hypotaxis.nn.hub import load_encoder
from hypotaxis.nn.joint import JointNetwork
from hypotaxis.runtime.folder import ModelFolder
from hypotaxis.runtime.weights import load_weights
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.systems.joint.system import JointSystem


class AdaptedSettings(JointSettings):
    encoder: str
    frozen_layers: int
    adapter_rank: int


def load(folder: ModelFolder, threads: int) -> JointSystem:
    settings = folder.settings(AdaptedSettings)
    encoder, subwords = load_encoder(settings.encoder)
    add_adapters(encoder, settings.frozen_layers, max(settings.layers), settings.adapter_rank)
    network = JointNetwork(encoder, dropout=0, syntax_tags=0, **settings.network_sizes())
    try:
        unused = network.load_state_dict(tensors(load_weights(folder)), strict=False).unexpected_keys
    except RuntimeError:
        unused = ["another size"]
    if unused:
        raise ModelError(
            f"{folder.path}: {settings.encoder} is not the encoder that it was trained on. Restore that one."
        )
    return JointSystem(settings, subwords, TorchScorer(network))
