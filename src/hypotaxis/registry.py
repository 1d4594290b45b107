"""The systems: each one's recipe, loader and learner. A part is imported only when it is needed."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from hypotaxis.document import Document
from hypotaxis.errors import ModelError, UsageError, require_extra
from hypotaxis.model.folder import ModelFolder
from hypotaxis.model.recipe import Recipe
from hypotaxis.model.system import System

if TYPE_CHECKING:
    from hypotaxis.model.learn import Learner

_TORCH = ("torch", "safetensors")


@dataclass(frozen=True)
class Kind:
    """The parts are named as `module:attribute`, and the needs as an extra with its modules."""

    recipe: str
    loader: str
    learner: str
    parsing_needs: tuple[str, ...] = ("train", *_TORCH, "spacy")
    training_needs: tuple[str, ...] = ("train", *_TORCH, "spacy")


def _jia2018(recipe: str, module: str, learner: str) -> Kind:
    home = "papers.jia2018"
    return Kind(f"{home}.recipe:{recipe}", f"{home}.{module}:load", f"{home}.learn.{module}:{learner}")


_JOINT_TRAINING = ("train", *_TORCH, "transformers", "onnx")
SYSTEMS = {
    "joint": Kind(
        "model.recipe:JointRecipe",
        "model.parser:load",
        "training.learner:JointLearner",
        (),
        _JOINT_TRAINING,
    ),
    "adapted": Kind(
        "model.recipe:AdaptedRecipe",
        "model.network:load",
        "training.learner:JointLearner",
        ("accurate", *_TORCH, "transformers", "onnx"),
        _JOINT_TRAINING,
    ),
    "memory": _jia2018("MemoryRecipe", "neural", "NeuralLearner"),
    "stack-lstm": _jia2018("StackLstmRecipe", "neural", "NeuralLearner"),
    "perceptron": _jia2018("PerceptronRecipe", "perceptron", "PerceptronLearner"),
    "mst": _jia2018("MstRecipe", "mst", "MstLearner"),
    "senses": Kind(
        "papers.dai2018.recipe:SenseRecipe", "papers.dai2018.system:load", "papers.dai2018.learn:SenseLearner"
    ),
}


def _part(name: str) -> Any:
    return resolve_name(f"hypotaxis.{name}")


def recipe_class(system: str) -> type[Recipe]:
    kind: type[Recipe] = _part(SYSTEMS[system].recipe)
    return kind


def is_joint(folder: ModelFolder) -> bool:
    return folder.manifest.system in ("joint", "adapted")


def load_system(folder: ModelFolder, threads: int, device: str = "cpu") -> System:
    if (kind := SYSTEMS.get(folder.manifest.system)) is None:
        raise ModelError(
            f"{folder.path}: the system {folder.manifest.system!r} is not known. Upgrade Hypotaxis."
        )
    if device != "cpu" and folder.manifest.system != "adapted":
        raise UsageError(f"{folder.path.name} runs only on the CPU. Drop --device, or use --model accurate.")
    if kind.parsing_needs:
        require_extra(*kind.parsing_needs)
    system: System = _part(kind.loader)(folder, threads, *([] if device == "cpu" else [device]))
    return system


def voting(systems: list[System]) -> System:
    system: System = _part("papers.dai2018.ensemble:Ensemble")(systems)
    return system


def make_learner(recipe: Recipe, train: list[Document]) -> "Learner":
    learner: Learner = _part(SYSTEMS[recipe.system].learner)(recipe, train)
    return learner
