"""The joint model in torch, as it trains, and as `accurate` parses."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from torch import nn

from hypotaxis.errors import ModelError, UsageError
from hypotaxis.model.encoder.adapters import add_adapters, drop_layers_above, merge_adapters
from hypotaxis.model.encoder.hub import encoder_checksum, load_encoder
from hypotaxis.model.encoder.int8 import round_frozen_layers
from hypotaxis.model.encoder.subwords import SubwordEncoder
from hypotaxis.model.encoder.torch_form import WindowReader
from hypotaxis.model.encoder.windows import READER, Encoder
from hypotaxis.model.folder import ModelFolder, damaged
from hypotaxis.model.heads import call_stage, check_weights, learnt_weights, tensors
from hypotaxis.model.lessons import learner_class
from hypotaxis.model.panel import Consensus
from hypotaxis.model.parser import JointSystem, read_settings
from hypotaxis.model.settings import JointSettings
from hypotaxis.model.stage import Gives, Runner, Stage, Takes
from hypotaxis.model.task import Task
from hypotaxis.model.weights import load_weights

_WINDOWS_A_BATCH = 32


def make_heads(settings: JointSettings, tasks: Sequence[Task], dropout: float = 0.0) -> nn.ModuleDict:
    """A module for each of the tasks' stages, under the stage's name."""
    heads = nn.ModuleDict()
    for task in tasks:
        seats = [learner_class(task)(task, seat).heads(dropout) for seat in settings.seats]
        for stage, main in seats[0].items():
            has_panel = settings.panel and learnt_weights(main)
            own = [seat[stage] for seat in seats]
            heads[stage.name] = Consensus(stage, own, settings.widths) if has_panel else main
    return heads


def make_network(
    encoder: Any, settings: JointSettings, tasks: Sequence[Task], dropout: float = 0.0
) -> nn.ModuleDict:
    reader = WindowReader(encoder, settings, dropout)
    return nn.ModuleDict({READER.name: reader, **make_heads(settings, tasks, dropout)})


class TorchRunner(Runner):
    def __init__(self, network: nn.ModuleDict, threads: int) -> None:
        super().__init__(threads)
        self._network = network.eval()
        self._programs_threads = torch.get_num_threads()

    def _call(self, stage: Stage[Takes, Gives], inputs: Takes) -> Gives:
        # A new thread takes the process's setting at its first question, which must come before ours.
        torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            with torch.no_grad():
                outputs: Any = call_stage(self._network, stage, inputs)
            return stage.gives._make(output.cpu().numpy() for output in outputs)
        finally:
            torch.set_num_threads(self._programs_threads)


class BatchRunner(TorchRunner):
    """For a GPU, which one window would leave idle. A text's windows all have one length."""

    def run_each(self, stage: Stage[Takes, Gives], calls: Iterable[Takes]) -> Iterator[Gives]:
        if not stage.is_encoder:
            yield from super().run_each(stage, calls)
            return
        reader: Any = self._network[stage.name]
        waiting: Iterator[Any] = iter(calls)
        while batch := list(islice(waiting, _WINDOWS_A_BATCH)):
            with self._cores, torch.no_grad():
                read = [[own.cpu().numpy() for own in states] for states in reader.read_together(batch)]
            yield from map(stage.gives._make, read)


def torch_system(
    network: nn.ModuleDict,
    subwords: SubwordEncoder,
    settings: JointSettings,
    tasks: Sequence[Task],
    threads: int,
) -> JointSystem:
    runner = (TorchRunner if next(network.parameters()).is_cpu else BatchRunner)(network, threads)
    return JointSystem(settings, tasks, Encoder(subwords, settings, runner), runner)


def runs_in_int8(settings: JointSettings, device: str) -> bool:
    return device == "cpu" and settings.encoder.base is not None and settings.encoder.base.int8


def load_network(folder: ModelFolder, device: str = "cpu") -> tuple[nn.ModuleDict, SubwordEncoder]:
    """An adapted model: its folder's heads and adapters, on the encoder that they were trained on."""
    settings, tasks = read_settings(folder)
    if (base := settings.encoder.base) is None:
        raise damaged(folder.path, "its manifest names no encoder")
    name = os.environ.get("HYPOTAXIS_ENCODER") or base.name
    encoder, subwords = load_encoder(name)
    drop_layers_above(encoder, max(settings.encoder.layers))
    if base.checksum and base.checksum != encoder_checksum(encoder, subwords):
        wanted = f"{base.name} at revision {base.revision}" if base.revision else base.name
        raise ModelError(
            f"{folder.path}: {name} has other weights than the encoder that it was trained on. "
            f"Put {wanted} in a folder, and name that in HYPOTAXIS_ENCODER."
        )
    add_adapters(encoder, base.frozen_layers, base.adapter_rank)
    network, weights = make_network(encoder, settings, tasks), load_weights(folder)
    weights = {name: own for name, own in weights.items() if not name.startswith(folder.manifest.unused)}
    check_weights(learnt_weights(network), weights, folder.path)
    network.load_state_dict(network.state_dict() | tensors(weights))
    if runs_in_int8(settings, device):
        round_frozen_layers(encoder)
    else:
        merge_adapters(encoder)
    return network.to(device), subwords


def check_device(device: str) -> None:
    try:
        torch.zeros(1, device=device).cpu()
    except (AssertionError, RuntimeError, ImportError):
        raise UsageError(
            f"torch has no device {device!r} here. Use cpu, or install a build of torch for your GPU."
        ) from None


def load(folder: ModelFolder, threads: int, device: str = "cpu") -> JointSystem:
    check_device(device)
    return torch_system(*load_network(folder, device), *read_settings(folder), threads)
