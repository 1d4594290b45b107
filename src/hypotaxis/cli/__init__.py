"""The command line. Each command imports what it needs when it runs, so that start-up is quick."""

import os
import signal
import sys
import warnings

import typer

import hypotaxis
from hypotaxis.cli import batch, compare, convert, evaluate, excerpts, labels, parse, serve, train, view
from hypotaxis.cli.messages import say, show_warning
from hypotaxis.errors import HypotaxisError, HypotaxisWarning, UsageError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, no_args_is_help=True, context_settings={"help_option_names": ["-h", "--help"]})
for _command in (
    parse.parse,
    convert.convert,
    evaluate.evaluate,
    compare.compare,
    train.train,
    view.view,
    excerpts.chunk,
    excerpts.summarize,
    serve.serve,
    batch.batch,
    labels.labels,
):
    app.command()(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hypotaxis {hypotaxis.__version__}")
        raise typer.Exit


@app.callback()
def _top(version: bool = typer.Option(False, "--version", callback=_show_version, help="Show the version.")) -> None:
    """Find how a text hangs together: its units, the tree over them, and the relations between them."""


def main() -> None:
    warnings.showwarning = show_warning
    warnings.simplefilter("always", HypotaxisWarning)
    # Unwinding removes half-written files, which the default for SIGTERM would leave.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    status = 0
    try:
        try:
            app(prog_name="hypotaxis")
        except SystemExit as stop:
            status = int(stop.code or 0)
        sys.stdout.flush()
    except HypotaxisError as error:
        say("error", error)
        status = 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:
        status = 141
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        say("error", f"{error.filename or 'output'}: {error.strerror}. Check the path, its permissions and free space.")
        status = 1
    if status in (130, 141, 143):
        # A normal exit would wait for the threads that are still parsing.
        os._exit(status)
    sys.exit(status)
