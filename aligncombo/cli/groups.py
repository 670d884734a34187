"""Lets a command take a whole group of options as one dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

from aligncombo.cli.options import refuse
from aligncombo.cli.paths import check_paths
from aligncombo.core.errors import BadRow


@dataclass(frozen=True)
class Group:
    """Each field is an option, and has its flag's name."""

    def refuse(self, reason: str, *allowed: str) -> None:
        """Refuse each option that was given, but for the allowed ones."""
        given = (f for f in fields(self) if getattr(self, f.name) not in (f.default, []))
        refuse(reason, **{field.name: True for field in given if field.name not in allowed})


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer must see it, with each group's fields in the place of the group.

    Before it runs, the files that its options are marked to read and write are checked.
    """
    groups, listed = {}, list[inspect.Parameter]()
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(kind := parameter.annotation, type) and issubclass(kind, Group):
            groups[name] = kind
            listed += inspect.signature(kind).parameters.values()
        else:
            listed.append(parameter)

    @wraps(command)
    def run(**given: Any) -> None:
        check_paths(run.__annotations__, given)
        made = {n: kind(*(given.pop(f.name) for f in fields(kind))) for n, kind in groups.items()}
        try:
            command(**given, **made)
        except BadRow as error:
            if "on_error" not in given:
                raise
            raise BadRow(f"{error}; or pass --on-error skip for an empty row") from None

    signature = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in listed])
    run.__dict__["__signature__"] = signature
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in listed}
    return run
