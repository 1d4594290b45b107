"""From the trained network to the files of a model folder."""

from pathlib import Path

import numpy as np
import torch

from hypotaxis.document import Document
from hypotaxis.model import parser
from hypotaxis.model.encoder.onnx_form import ENCODER_CONFIG, TOKENIZER
from hypotaxis.model.encoder.windows import READER
from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.heads import learnt_weights
from hypotaxis.model.network import torch_system
from hypotaxis.model.parser import JointSystem
from hypotaxis.model.settings import JointSettings
from hypotaxis.model.weights import save_weights
from hypotaxis.training.calibration import calibrated
from hypotaxis.training.onnx_files import write_stage
from hypotaxis.training.preparation import Model


def export_model(model: Model, folder: Path, dev: list[Document]) -> JointSettings:
    """Returns the settings, calibrated on the network as it will run."""
    model.reader.in_bfloat16, model.reader.cache = False, None
    model.reader.hold_encoder(False)
    system = _write_adapted(model, folder) if model.settings.encoder.base else _write_whole(model, folder)
    return model.with_tasks(calibrated(system, dev, torch.get_num_threads())).settings


def _write_adapted(model: Model, folder: Path) -> JointSystem:
    weights = learnt_weights(model.network).items()
    save_weights(folder, {name: own.detach().cpu().numpy().astype(np.float16) for name, own in weights})
    return torch_system(model.network, model.subwords, model.settings, model.tasks, torch.get_num_threads())


def _write_whole(model: Model, folder: Path) -> JointSystem:
    network = model.network.cpu().eval()
    for stage in (READER, *(stage for task in model.tasks for stage in task.stages)):
        write_stage(stage, network[stage.name], model.settings.width, folder / f"{stage.name}.onnx")
    model.subwords.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    model.reader.encoder.config.to_json_file(folder / ENCODER_CONFIG)
    return parser.load(
        ModelFolder.of(folder, "joint", model.settings, list(network)), torch.get_num_threads()
    )
