"""Writes a new plugin package from the templates in this folder."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import replacing

_FILES = {
    "pyproject.txt": "pyproject.toml",
    "readme.txt": "README.md",
    "module.txt": "aligncombo_$module.py",
    "test.txt": "tests/test_$module.py",
}


def new_plugin(name: str, taken: list[str]) -> Path:
    if not re.fullmatch("[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise AligncomboError(
            f"{name!r} cannot name a package; use lower-case letters, digits and -"
        )
    folder = Path(f"aligncombo-{name}")
    if name in taken or folder.exists():
        raise AligncomboError(
            f"{folder if folder.exists() else name} exists already; choose another name"
        )
    module = name.replace("-", "_")
    values = {"name": name, "module": module, "title": module.title().replace("_", "") + "Aligner"}
    with replacing(folder) as fresh:
        (fresh / "tests").mkdir(parents=True)
        for template, path in _FILES.items():
            text = Template((files(__name__) / template).read_text("utf-8")).substitute(values)
            (fresh / Template(path).substitute(values)).write_text(text, "utf-8")
    return folder
