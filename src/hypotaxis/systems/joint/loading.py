"""A joint model from its folder."""

from tokenizers import Tokenizer

from hypotaxis.features.subwords import SubwordEncoder
from hypotaxis.model.folder import ModelFolder
from hypotaxis.runtime.onnx import OnnxScorer
from hypotaxis.systems.joint.settings import JointSettings
from hypotaxis.systems.joint.system import JointSystem

TOKENIZER = "tokenizer.json"
STAGES = ("reader", "units", "context", "splits", "labels", "links", "senses", "kinship")


def load(folder: ModelFolder, threads: int) -> JointSystem:
    settings = folder.settings(JointSettings)
    for stage in STAGES:
        folder.file(f"{stage}.onnx")
    subwords = SubwordEncoder(Tokenizer.from_file(str(folder.file(TOKENIZER))), settings.special)
    return JointSystem(settings, subwords, OnnxScorer(folder.path, threads))
