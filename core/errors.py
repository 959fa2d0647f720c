"""The one error that a person is meant to read."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the fix, in plain text."""
