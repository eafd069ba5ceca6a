"""The one error that reaches users as a message and not as a traceback."""


class UserError(Exception):
    """Unusable input. The command line prints the message and exits with 2."""
