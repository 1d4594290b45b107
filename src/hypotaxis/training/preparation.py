"""From a recipe and a treebank to a model that is ready to learn."""

import json
from dataclasses import dataclass, replace
from typing import Any

import transformers
from torch import nn

from hypotaxis.document import Document
from hypotaxis.document.language import MANY_LANGUAGES, language_rules
from hypotaxis.errors import ModelError, UsageError
from hypotaxis.files import read_text
from hypotaxis.model.encoder.adapters import LowerLayerCache, add_adapters, drop_layers_above
from hypotaxis.model.encoder.hub import encoder_checksum, encoder_revision, load_encoder
from hypotaxis.model.encoder.int8 import round_frozen_layers
from hypotaxis.model.encoder.onnx_form import ENCODER_CONFIG, stored_subwords
from hypotaxis.model.encoder.subwords import SubwordEncoder
from hypotaxis.model.encoder.torch_form import WindowReader
from hypotaxis.model.encoder.windows import READER
from hypotaxis.model.folder import ModelFolder, open_model
from hypotaxis.model.lessons import TaskLearner, learner_class
from hypotaxis.model.network import make_network
from hypotaxis.model.parser import read_settings
from hypotaxis.model.recipe import AdaptedHeads, AdaptedRecipe, JointRecipe
from hypotaxis.model.settings import EncoderSettings, FrozenEncoder, JointSettings, Panel
from hypotaxis.model.task import Task
from hypotaxis.model.tasks import TASKS
from hypotaxis.text.words import NEWEST_SPLITTER
from hypotaxis.training.corpora import corpus_label_sets
from hypotaxis.training.teachers import Teachers
from hypotaxis.training.transfer import copy_trained_weights

# Two positions hold the opening and closing tokens, and RoBERTa reserves two more.
_RESERVED_POSITIONS = 4
_SHAPE_OF_BASE = {"name", "frozen_layers", "adapter_rank"}


@dataclass(frozen=True)
class Model:
    """A joint model in training."""

    settings: JointSettings
    tasks: list[Task]
    subwords: SubwordEncoder
    network: nn.ModuleDict

    @property
    def reader(self) -> WindowReader:
        reader = self.network[READER.name]
        assert isinstance(reader, WindowReader)
        return reader

    def learners(self, seat: int = 0) -> list[TaskLearner[Any, Any]]:
        return [learner_class(task)(task, self.settings.seats[seat]) for task in self.tasks]

    def with_tasks(self, tasks: list[Task]) -> "Model":
        stored = {task.name: task.model_dump(mode="json") for task in tasks}
        return replace(self, tasks=tasks, settings=self.settings.model_copy(update={"tasks": stored}))


def prepare(recipe: JointRecipe, documents: list[Document], teachers: Teachers | None) -> Model:
    start = open_model(recipe.training.start_from) if recipe.training.start_from else None
    if start:
        recipe = _shaped_like(start, recipe)
    is_stored = start and not isinstance(recipe, AdaptedRecipe)
    encoder, subwords = _stored_encoder(start) if start and is_stored else load_encoder(recipe.encoder.name)
    _check_encoder_fits(encoder.config, recipe)
    if min(layers := recipe.encoder.layers) >= 0 and max(layers) > 0:
        drop_layers_above(encoder, max(layers))
    tasks = [task for kind in TASKS if (task := learner_class(kind).task_for(documents, recipe))]
    tasks = teachers.tasks_for_student(tasks, recipe.heads.width) if teachers else tasks
    usual, *others = corpus_label_sets(recipe, documents)
    languages = {entry.language for entry in recipe.corpora}
    rules = language_rules(languages.pop() if len(languages) == 1 else MANY_LANGUAGES)
    settings = JointSettings(
        label_set=usual,
        other_label_sets=others,
        # A student's words must be its teacher's, whose states it learns.
        language=teachers.first.settings.language if teachers else rules,
        splitter=teachers.first.settings.splitter if teachers else NEWEST_SPLITTER,
        encoder=EncoderSettings(
            special=subwords.special,
            word_tags={name: values for task in tasks for name, values in task.word_tags.items()},
            base=_choose_learnt_weights(encoder, subwords, recipe),
            **recipe.encoder.model_dump(include={"window", "margin", "layers"}),
        ),
        width=recipe.heads.width,
        slots=recipe.heads.slots,
        panel=read_settings(start)[0].panel if start else _panel(recipe),
        tasks={},
    )
    network = make_network(encoder, settings, tasks, recipe.heads.dropout)
    model = Model(settings, tasks, subwords, network).with_tasks(tasks)
    model.reader.in_bfloat16 = recipe.training.bfloat16
    if isinstance(recipe, AdaptedRecipe) and recipe.inputs_repeat and LowerLayerCache.suits(encoder):
        model.reader.cache = LowerLayerCache(encoder, recipe.encoder.frozen_layers)
    if start:
        copy_trained_weights(start, network, model.settings, tasks)
    elif teachers:
        teachers.initialise(network)
    return model


def _panel(recipe: JointRecipe) -> Panel | None:
    if not isinstance(own := recipe.heads, AdaptedHeads) or not own.panel:
        return None
    return Panel(members=own.panel, width=own.panel_width, slots=own.panel_slots)


def _stored_encoder(folder: ModelFolder) -> tuple[Any, SubwordEncoder]:
    """Its weights are copied later, with the heads'."""
    library: Any = transformers
    config = library.AutoConfig.for_model(**json.loads(read_text(folder.file(ENCODER_CONFIG))))
    return library.AutoModel.from_config(config), stored_subwords(folder, read_settings(folder)[0])


def _shaped_like(folder: ModelFolder, recipe: JointRecipe) -> JointRecipe:
    if folder.manifest.system != recipe.system:
        usual = "accurate" if isinstance(recipe, AdaptedRecipe) else "default"
        raise ModelError(f"{folder.path} is not a model of this recipe's system. Use start_from={usual}.")
    start = read_settings(folder)[0]
    base = start.encoder.base.model_dump(include=_SHAPE_OF_BASE) if start.encoder.base else {}
    encoder = recipe.encoder.model_copy(update={"layers": start.encoder.layers, **base})
    heads = recipe.heads.model_copy(update={"width": start.width, "slots": start.slots})
    return recipe.model_copy(update={"encoder": encoder, "heads": heads})


def _choose_learnt_weights(
    encoder: Any, subwords: SubwordEncoder, recipe: JointRecipe
) -> FrozenEncoder | None:
    """Returns the encoder that parsing must load, if only adapters are learnt."""
    if not isinstance(recipe, AdaptedRecipe):
        encoder.requires_grad_(recipe.training.encoder_learning_rate > 0)
        # Words that training never sees keep their place among those that it does.
        encoder.get_input_embeddings().requires_grad_(False)
        return None
    own = recipe.encoder
    checksum = encoder_checksum(encoder, subwords)
    add_adapters(encoder, own.frozen_layers, own.adapter_rank)
    if recipe.runs_in_int8:
        round_frozen_layers(encoder)
    return FrozenEncoder(
        name=own.name,
        frozen_layers=own.frozen_layers,
        adapter_rank=own.adapter_rank,
        int8=own.int8,
        revision=encoder_revision(own.name),
        checksum=checksum,
    )


def _check_encoder_fits(config: Any, recipe: JointRecipe) -> None:
    depth = config.num_hidden_layers
    if not all(-depth - 1 <= layer <= depth for layer in recipe.encoder.layers):
        raise UsageError(f"the encoder has {depth} layers. Choose `layers` among them, such as [-1].")
    if recipe.encoder.window > (longest := config.max_position_embeddings - _RESERVED_POSITIONS):
        raise UsageError(f"the encoder reads at most {longest} subwords. Lower `window`.")
