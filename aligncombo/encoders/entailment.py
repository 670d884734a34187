"""The two DeBERTa encoders that were trained for entailment, and that our adapters fit."""

from typing import NamedTuple

from aligncombo.core.errors import AligncomboError
from aligncombo.encoders.encoder import Encoder


class Download(NamedTuple):
    """An encoder on the model hub, and what to do if it cannot be fetched."""

    name: str
    revision: str
    checksum: int
    advice: str


SMALL = Download(
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    1172224363,
    "Use --preset fast; or in recognize, pass it as --encoder FOLDER or use --method init+wn+dep",
)
LARGE = Download(
    "cross-encoder/nli-deberta-v3-base",
    "6c749ce3425cd33b46d187e45b92bbf96ee12ec7",
    1594220988,
    "Pass it as --encoder FOLDER; or use --method best",
)


def fetched(which: Download, folder: str | None = None) -> Encoder:
    """`folder` holds a user's copy."""
    encoder = Encoder(folder or which.name, which.revision, which.advice)
    if encoder.checksum("encoder.rel_embeddings.weight") != which.checksum:
        raise AligncomboError(f"{folder} holds another encoder than {which.name}")
    return encoder
