"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import io
import os
import signal
import sys
import warnings

import typer

import hypotaxis
from hypotaxis.cli import (
    answers,
    batch,
    compare,
    convert,
    evaluate,
    excerpts,
    labels,
    parse,
    serve,
    train,
    view,
)
from hypotaxis.cli.messages import say, show_warning
from hypotaxis.cli.options import with_shared_options
from hypotaxis.errors import HypotaxisError, HypotaxisWarning, UsageError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    parse.parse,
    convert.convert,
    evaluate.evaluate,
    compare.compare,
    train.train,
    view.view,
    answers.outline,
    answers.find,
    answers.stats,
    excerpts.chunk,
    excerpts.summarize,
    serve.serve,
    batch.batch,
    labels.labels,
):
    app.command()(with_shared_options(_command))


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hypotaxis {hypotaxis.__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version."),
) -> None:
    """Find how a text hangs together: its units, the tree over them, and the relations between them."""


def main() -> None:
    # NumPy's products here are tiny, and its idle threads would spin on the cores that parsing needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    warnings.showwarning = show_warning
    warnings.simplefilter("always", HypotaxisWarning)
    # Unwinding removes half-written files, which the default for SIGTERM would leave.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = app(None if sys.argv[1:] else ["--help"], prog_name="hypotaxis", standalone_mode=False) or 0
        sys.stdout.flush()
    except SystemExit as stop:
        status = int(stop.code or 0)
    except typer.TyperException as error:
        say("error", f"{error.format_message()} See --help.")
        status = 2
    except HypotaxisError as error:
        say("error", error)
        status = 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:
        status = 141
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        say(
            "error",
            f"{error.filename or 'output'}: {error.strerror}. Check its permissions and free space.",
        )
        status = 1
    if status in (130, 141, 143):
        # A normal exit would wait for the threads that are still parsing.
        os._exit(status)
    sys.exit(status)
