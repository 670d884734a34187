"""conda-forge's builds of spaCy's models, fetched once into the cache."""

import sys
import zipfile
from pathlib import Path

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.cache import cached_file

VERSION = "3.8.0"
CHANNEL = "https://conda.anaconda.org/conda-forge/noarch"
PACKAGES = {
    "en_core_web_sm": (13, "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"),
    "fr_core_news_md": (40, "39a8d255a1a028cd8e29317a53837d66669e72609676aedfe171bcf4229d5cab"),
}
"""Each one's size in megabytes, and its SHA-256."""


def downloaded(name: str) -> Path:
    def write(folder: Path) -> None:
        try:
            _unpack(_fetch(name, folder.parent), folder)
        except (KeyError, OSError, ValueError) as error:
            cause = "its checksum is wrong" if type(error) is ValueError else type(error).__name__
            raise AligncomboError(
                f"the language model {name} is not installed and cannot be fetched ({cause}); "
                f"install it with `python -m spacy download {name}`, or use --preset fast"
            ) from None

    folder = cached_file(f"spacy/{name}-{VERSION}", write)
    return folder / "site-packages" / name / f"{name}-{VERSION}"


def _fetch(name: str, scratch: Path) -> str:
    import pooch

    megabytes, checksum = PACKAGES[name]
    file = f"spacy-model-{name}-{VERSION}-pyhd8ed1ab_0.conda"
    print(f"Fetching {name} ({megabytes} MB), once", file=sys.stderr)
    pooch.get_logger().setLevel("ERROR")
    return pooch.retrieve(f"{CHANNEL}/{file}", f"sha256:{checksum}", file, scratch)


def _unpack(package: str, folder: Path) -> None:
    """A package is a zip of two archives: the files, and their description and licence."""
    if sys.version_info >= (3, 14):
        import tarfile
    else:
        from backports.zstd import tarfile

    with zipfile.ZipFile(package) as outer:
        for name in outer.namelist():
            if name.endswith(".tar.zst"):
                with outer.open(name) as data, tarfile.open(fileobj=data, mode="r|zst") as archive:
                    archive.extractall(folder, filter="data")
