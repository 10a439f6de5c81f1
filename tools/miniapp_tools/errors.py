"""Errors that end a tool with a message and the same exit statuses as the program's."""

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


class InputError(Exception):
    """The user must change the command or a file."""


class RunError(Exception):
    """Something that the tool relies on has failed."""
