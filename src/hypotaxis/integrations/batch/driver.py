"""A whole job: the shards that are not done yet go to a pool of actors."""

import hashlib
import logging
import shutil
from dataclasses import asdict, astuple, replace
from pathlib import Path

from hypotaxis.errors import HypotaxisError, UsageError
from hypotaxis.files import read_text, replacing, visible_files, write_text
from hypotaxis.formats.json_text import dump_json, load_json
from hypotaxis.integrations.batch import shards
from hypotaxis.integrations.batch.cluster import connected
from hypotaxis.integrations.batch.worker import BatchOptions, Worker, part_path
from hypotaxis.model.folder import bundled_models, checksum, open_model
from hypotaxis.model.system import Request
from hypotaxis.progress import progress_bar

ERRORS = "_errors.jsonl"
_RUN = "_run.json"


def run_batch(
    source: Path, folder: Path, options: BatchOptions, address: str | None, cores: int | None
) -> int:
    """Returns the number of bad records. Every node must see both paths, and the model."""
    Request(options.keep, options.units, options.only)
    if options.device or options.scheme or options.language:
        # A wrong one should fail here, and not in every actor.
        options.parser()
    source, folder = source.resolve(), folder.resolve()
    if folder.is_relative_to(source):
        raise UsageError(
            f"{folder} lies inside the input, and would be read as a part of it. Choose another -o."
        )
    models = tuple(name if name in bundled_models() else str(Path(name).resolve()) for name in options.models)
    options, files = replace(options, models=models), shards.input_files(source, options.reading)
    _claim(folder, _description(source, list(files), options))
    waiting = [
        {"shard": index, "pieces": dump_json([astuple(piece) for piece in pieces])}
        for index, pieces in enumerate(shards.plan(files, options.reading, folder))
        if not part_path(folder, index, options).exists()
    ]
    if waiting:
        _parse(waiting, folder, options, address, cores)
    shutil.rmtree(folder / shards.COPIES, ignore_errors=True)
    for leftover in folder.rglob("_*.part"):
        leftover.unlink(missing_ok=True)
    return _gather_errors(folder)


def _description(source: Path, files: list[Path], options: BatchOptions) -> dict[str, object]:
    digest = hashlib.sha256()
    for path in files:
        digest.update(ascii((path.relative_to(source).as_posix(), checksum(path))).encode())
    models = [open_model(name).fingerprint for name in options.models]
    settings = asdict(options)
    reading = settings.pop("reading")
    del settings["device"]
    return settings | {
        "source_format": reading.pop("format"),
        **reading,
        "models": models,
        "input": digest.hexdigest(),
        "shard_bytes": shards.SHARD_BYTES,
    }


def _claim(folder: Path, description: dict[str, object]) -> None:
    if (folder / _RUN).is_file():
        earlier = load_json(read_text(folder / _RUN))
        if changed := [key for key, value in description.items() if earlier.get(key) != value]:
            raise UsageError(
                f"{folder} holds a run that differs in: {', '.join(changed)}. Choose another -o."
            )
    elif folder.is_file() or visible_files(folder):
        raise UsageError(f"{folder} already holds other files. Choose a new or empty folder.")
    write_text(folder / _RUN, dump_json(description, indent=1) + "\n")


def _parse(
    waiting: list[dict[str, object]],
    folder: Path,
    options: BatchOptions,
    address: str | None,
    cores: int | None,
) -> None:
    with connected(address, cores) as ray, progress_bar("shards") as report:
        from ray import data

        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = data.DataContext.get_current()
        context.enable_progress_bars = False
        # One long book may take longer than Ray would wait, and would then fail on every run.
        context.execution_no_progress_timeout_s = -1
        actors = max(min(cores or int(ray.cluster_resources().get("CPU", 1)), len(waiting)), 1)
        results = data.from_items(waiting, override_num_blocks=len(waiting)).map_batches(
            Worker,
            fn_constructor_args=(folder, options),
            batch_size=1,
            num_cpus=1,
            compute=data.ActorPoolStrategy(size=actors),
        )
        try:
            for done, _ in enumerate(results.iter_rows(), 1):
                report(done, len(waiting))
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2]
            raise HypotaxisError(
                f"the job stopped: {cause} Mend that, and the same command goes on."
            ) from None


def _gather_errors(folder: Path) -> int:
    count = 0
    if parts := visible_files(folder / shards.ERROR_PARTS):
        with replacing(folder / ERRORS) as scratch, scratch.open("wb") as file:
            for part in parts:
                lines = part.read_bytes()
                file.write(lines)
                count += lines.count(b"\n")
    return count
