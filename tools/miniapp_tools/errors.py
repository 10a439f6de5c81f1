"""Errors that end a tool with a message and the same exit statuses as the program's."""

FAILED = 1
BAD_INPUT = 2
CHECK_FAILED = 3
# As in the shell, a signal gives this status plus its number.
SIGNALLED = 128


class InputError(Exception):
    """The user must change the command or a file."""


class RunError(Exception):
    """Something that the tool relies on has failed."""


class Signalled(BaseException):
    """A signal, whose number is the argument, has asked the tool to end."""
