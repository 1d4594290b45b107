"""Finding a model folder, and checking that it is whole."""

import hashlib
import json
from dataclasses import dataclass
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from hypotaxis.errors import ModelError
from hypotaxis.files import visible_files
from hypotaxis.model.manifest import MANIFEST, MODEL_FORMAT, Manifest
from hypotaxis.model.migrations import manifest_from_1
from hypotaxis.validation import first_problem

Settings = TypeVar("Settings", bound=BaseModel)

_BUNDLED = Path(__file__).parent.parent / "models"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def of(cls, path: Path, system: str, settings: BaseModel, stages: list[str]) -> "ModelFolder":
        """A folder that training has just filled, and that has no manifest yet."""
        checksums = {file.name: checksum(file) for file in visible_files(path)}
        stored = settings.model_dump(mode="json")
        return cls(path, Manifest(system=system, stages=stages, settings=stored, checksums=checksums))

    def settings(self, kind: type[Settings], *keys: str) -> Settings:
        """`keys` lead to a part of the settings."""
        try:
            return kind.model_validate(reduce(getitem, keys, self.manifest.settings))
        except ValidationError as error:
            raise damaged(self.path, f"{MANIFEST} has a bad setting, {first_problem(error)}") from None

    def file(self, name: str) -> Path:
        if name not in self.manifest.checksums:
            raise damaged(self.path, f"{MANIFEST} does not list {name}")
        return self.path / name

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.manifest.model_dump_json().encode()).hexdigest()


def bundled_models() -> list[str]:
    return sorted(path.parent.name for path in _BUNDLED.glob(f"*/{MANIFEST}"))


def open_model(name: str | Path) -> ModelFolder:
    """A bundled name wins over a folder of that name; write `./default` for the folder."""
    path = _BUNDLED / name if name in bundled_models() else Path(name)
    if not (path / MANIFEST).is_file():
        raise ModelError(
            f"{name}: this is neither a bundled model ({', '.join(bundled_models())}) nor a folder "
            f"with a {MANIFEST}. Check the name, or finish the training run that makes it."
        )
    try:
        values = json.loads((path / MANIFEST).read_bytes())
        if values["format"] > MODEL_FORMAT:
            raise ModelError(
                f"{name}: the model has format {values['format']}, and this version reads up to "
                f"{MODEL_FORMAT}. Upgrade Hypotaxis."
            )
        manifest = Manifest.model_validate(manifest_from_1(values) if values["format"] == 1 else values)
    except (OSError, ValueError, KeyError, TypeError):
        raise damaged(path, f"{MANIFEST} cannot be read") from None
    for file, expected in manifest.checksums.items():
        if not (path / file).is_file() or checksum(path / file) != expected:
            raise damaged(path, f"{file} is missing or has changed")
    return ModelFolder(path, manifest)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def damaged(path: Path, cause: str) -> ModelError:
    return ModelError(f"{path}: the model is damaged: {cause}. Copy, install or train it again.")
