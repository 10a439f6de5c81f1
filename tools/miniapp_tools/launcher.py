"""Runs a tool, and turns its errors into a line and an exit status."""

import importlib
import signal
import sys

from .errors import BAD_INPUT, FAILED, SIGNALLED, InputError, RunError, Signalled


def start(tool: str) -> int:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # A signal that nohup or the shell has turned off stays so.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _raise_signalled)
    try:
        status: int = importlib.import_module(f".{tool}.command", __package__).main(sys.argv[1:])
    except ModuleNotFoundError as error:
        return _fail(f"miniapp-{tool} needs the Python package {error.name}", FAILED)
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except (RunError, OSError) as error:
        return _fail(str(error), FAILED)
    except Signalled as signalled:
        return _fail("interrupted", SIGNALLED + signalled.args[0])
    return status


def _raise_signalled(number: int, _frame: object) -> None:
    raise Signalled(number)


def _fail(message: str, status: int) -> int:
    print(f"error: {message}", file=sys.stderr)
    return status
