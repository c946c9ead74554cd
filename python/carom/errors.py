"""What Carom raises. The texts are the engine's, reworded by `wording`."""


class Error(Exception):
    """Every failure that Carom reports."""


class InputError(Error, ValueError):
    """A scene, file, path or value was refused. Nothing has changed."""


class UnknownKeyError(InputError, AttributeError):
    """An attribute is no key of its table. `hasattr` relies on this being an AttributeError."""


class RunError(Error, RuntimeError):
    """A run could not go on: it blew up, or a file could not be written. Or its books do not balance."""


class RunWarning(UserWarning):
    """A run goes on, but should be looked at. `summary.warnings` keeps the texts."""
