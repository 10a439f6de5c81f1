"""Runs a tool, and turns its errors into a line and an exit status."""

import importlib
import sys

from .errors import BAD_INPUT, FAILED, INTERRUPTED, InputError, RunError


def start(tool: str) -> int:
    try:
        status: int = importlib.import_module(f".{tool}.command", __package__).main(sys.argv[1:])
    except ModuleNotFoundError as error:
        return _fail(f"miniapp-{tool} needs the Python package {error.name}", FAILED)
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except (RunError, OSError) as error:
        return _fail(str(error), FAILED)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    return status


def _fail(message: str, status: int) -> int:
    print(f"error: {message}", file=sys.stderr)
    return status
