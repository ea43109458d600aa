"""The command line. It only parses and prints."""

import os
import sys
import warnings
from collections.abc import Sequence
from io import TextIOWrapper
from typing import NoReturn

from haremeval.cli.parser import parse_arguments
from haremeval.collector import collect_seldom
from haremeval.errors import HaremevalError, HaremevalWarning, InputError, UsageError

_BAD_INPUT, _BAD_USAGE, _INTERRUPTED, _PIPE_CLOSED = 1, 2, 130, 141


def main(arguments: Sequence[str] | None = None, *, is_whole_process: bool = False) -> int:
    """Run one command and return its exit status."""
    parsed = parse_arguments(sys.argv[1:] if arguments is None else list(arguments))
    from haremeval.cli import commands
    from haremeval.cli.terminal import tell
    from haremeval.engine import runs

    if is_whole_process:
        runs.kept_until_exit = []
    try:
        with warnings.catch_warnings():
            # Each command prints its warnings itself, all of them, in one place.
            warnings.simplefilter("ignore", HaremevalWarning)
            status: int = getattr(commands, parsed.pop("command"))(**parsed)
        sys.stdout.flush()
    except HaremevalError as error:
        others = error.others if isinstance(error, InputError) else ()
        tell("error", [str(each) for each in (error, *others[:4])])
        if len(others) > 4:
            tell("error", [f"{len(others) - 4:,} more; haremeval validate lists them"])
        return _BAD_USAGE if isinstance(error, UsageError) else _BAD_INPUT
    except MemoryError:
        tell("error", ["out of memory"])
        return _BAD_INPUT
    return status


def run() -> NoReturn:
    """The process's entry point: `main`, and what only a whole process can meet."""
    # Matrices here are small, and starting a pool of BLAS threads costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_seldom()
    if sys.stdout is None:
        sys.exit("error: standard output is closed")
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status = main(is_whole_process=True)
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _PIPE_CLOSED
    except OSError as error:
        print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
        status = _BAD_INPUT
    # All is written. Freeing each object in turn would take a tenth of the whole run.
    os._exit(status)
