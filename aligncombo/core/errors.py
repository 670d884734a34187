"""The errors and warnings that a user can cause and mend."""

import warnings
from collections.abc import Iterable


class AligncomboError(Exception):
    """A mistake in the input, the options or a plugin. The message says how to mend it."""


class BadRow(AligncomboError):
    """A fault in one row, which `--on-error skip` passes over where a command has it."""


class AligncomboWarning(UserWarning):
    """Something that the user should know, though the job goes on."""


def warn(message: str) -> None:
    warnings.warn(message, AligncomboWarning, stacklevel=2)


def interrupted(error: BaseException | None) -> bool:
    """Whether it stems from Ctrl-C, which comes out of a compiled kernel as a `SystemError`."""
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or interrupted(error.__cause__)
    )


def unknown(kind: str, name: object, valid: Iterable[str]) -> AligncomboError:
    """The error for a name that is not one of the valid ones."""
    return AligncomboError(f"unknown {kind} {name!r}; choose from: {', '.join(valid) or '(none)'}")


def excerpt(text: str, limit: int = 60) -> str:
    """Quote the user's text in a message, however long it is."""
    return repr(text if len(text) <= limit else text[:limit] + "…")
