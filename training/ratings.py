"""People's ratings of phrase pairs, from 0 to 1: those that PPDB 2.0 was ranked by."""

import gzip
import random
import zlib

from training.corpora import data

Rated = tuple[str, str, float]
_SIZES = {False: 3000, True: 1500}


def ppdb(held_out: bool) -> list[Rated]:
    """A third of the source phrases are held out, with all their pairs."""
    lines = gzip.decompress(data("similarity/ppdb-ratings.tsv.gz").read_bytes()).decode()
    rows = [line.split("\t") for line in lines.splitlines()[1:]]
    own = [
        (source, target, (float(rating) - 1) / 4)
        for source, target, rating in rows
        if (zlib.crc32(source.encode()) % 3 == 0) == held_out and source != target
    ]
    return random.Random(0).sample(own, _SIZES[held_out])
