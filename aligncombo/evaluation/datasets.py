"""The registry of gold sets: samples that come with the package, and public sets to fetch."""

import os
import sys
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from aligncombo.core.errors import AligncomboError, unknown
from aligncombo.storage.cache import cache_folder, writable_cache
from aligncombo.storage.files import PathLike


@dataclass(frozen=True)
class Dataset:
    """`path` is inside the package for a sample, which has no `url`, or else in the data folder."""

    lang: str
    pairs: int
    labelled_by: str
    terms: str
    path: str
    url: str = ""
    sha256: str = ""

    def local(self) -> Path | None:
        """Where the file is, if it needs no download."""
        if not self.url:
            return _package() / self.path
        folders = [os.environ.get("ALIGNCOMBO_DATA"), cache_folder() / "data"]
        places = (Path(folder, self.path) for folder in folders if folder)
        return next((place for place in places if os.path.exists(place)), None)


def _package() -> Path:
    return Path(str(files("aligncombo_gold")))


@cache
def datasets() -> dict[str, Dataset]:
    entries = tomllib.loads((_package() / "registry.toml").read_text("utf-8"))
    return {name: Dataset(**entry) for name, entry in entries.items()}


def locate(path: PathLike) -> PathLike:
    """The file itself if there is one; or else the gold set of that name."""
    return fetch(str(path)) if not Path(path).exists() and str(path) in datasets() else path


def fetch(name: str) -> Path:
    """The set's file, downloaded once and checked against its pinned checksum."""
    if name not in datasets():
        raise unknown("gold set", name, datasets())
    dataset = datasets()[name]
    if found := dataset.local():
        return found
    import pooch

    mirror = os.environ.get("ALIGNCOMBO_MIRROR")
    url = f"{mirror.rstrip('/')}/{quote(dataset.path)}" if mirror else dataset.url
    print(f"Fetching {name} ({dataset.labelled_by}; terms: {dataset.terms})", file=sys.stderr)
    pooch.get_logger().setLevel("ERROR")
    place = writable_cache() / "data" / dataset.path
    try:
        return Path(pooch.retrieve(url, f"sha256:{dataset.sha256}", place.name, place.parent))
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
        raise AligncomboError(
            f"cannot fetch {name} from {url} ({cause}); try again, or put the file at "
            f"DIR/{dataset.path} and set ALIGNCOMBO_DATA=DIR"
        ) from None
