from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from hypotaxis.cli import options as o
from hypotaxis.errors import InputError, require_extra


def batch(
    source: Annotated[Path, Argument(metavar="INPUT", help="A folder of files, JSON Lines or Parquet.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR")],
    address: Annotated[
        str | None, Option(metavar="RAY_ADDRESS", help="Join this cluster, and start none.")
    ] = None,
    to: Annotated[Literal["jsonl", "parquet"], Option()] = "jsonl",
    model: o.Models = None,
    threads: Annotated[
        int | None, Option(metavar="N", min=1, help="Actors, of one core each. By default, all cores.")
    ] = None,
    device: o.Device = None,
    scheme: o.Scheme = None,
    language: o.Language = None,
    keep: o.Keep = None,
    units: o.Units = "edus",
    only: o.Only = None,
    *,
    reading: o.Reading,
) -> None:
    """Parse a large corpus on Ray. If the job is cut off, the same command finishes it."""
    require_extra("ray", "ray", "pyarrow")
    from hypotaxis.integrations.batch.driver import ERRORS, run_batch
    from hypotaxis.integrations.batch.worker import BatchOptions

    options = BatchOptions(
        tuple(model or ["default"]), to, keep, units, only, reading, device, scheme, language
    )
    if failed := run_batch(source, output, options, address, threads):
        raise InputError(
            f"{source}: {failed} records failed, and the rest are done. {output / ERRORS} gives the causes."
        )
