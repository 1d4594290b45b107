"""The encoder that a model's folder holds whole."""

from tokenizers import Tokenizer

from hypotaxis.model.encoder.subwords import SubwordEncoder
from hypotaxis.model.encoder.windows import Encoder
from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.onnx_runner import OnnxRunner
from hypotaxis.model.settings import JointSettings

TOKENIZER = "tokenizer.json"
ENCODER_CONFIG = "encoder.json"
"""Parsing does not read it. Training does, to go on from the model."""


def stored_subwords(folder: ModelFolder, settings: JointSettings) -> SubwordEncoder:
    return SubwordEncoder(Tokenizer.from_file(str(folder.file(TOKENIZER))), settings.encoder.special)


def onnx_encoder(folder: ModelFolder, settings: JointSettings, runner: OnnxRunner) -> Encoder:
    return Encoder(stored_subwords(folder, settings), settings, runner)
