"""What lets an open tab find `annotate` again after a restart: the same port, and a secret.

Each run has a token of its own in its address. It is made of the secret and the run's name, which
anyone may learn. So a tab can work out the new token, and what it sent to a free port is useless.
"""

import hashlib
import hmac
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from aligncombo.core.errors import AligncomboError
from aligncombo.storage.files import replacing

VERSION = 1
TOKEN_LENGTH = 32


class Address(NamedTuple):
    port: int
    secret: str

    def token(self, run: str) -> str:
        """As in editor-in-file.js."""
        return hmac.new(self.secret.encode(), run.encode(), "sha256").hexdigest()[:TOKEN_LENGTH]


def new_address(port: int) -> Address:
    return Address(port, secrets.token_hex(32))


def last_address(gold: Path) -> Address | None:
    with suppress(OSError, ValueError):
        version, port, secret = _place(gold).read_text("ascii").split()
        if int(version) == VERSION:
            return Address(int(port), secret)
    return None


def remember(gold: Path, address: Address) -> None:
    """Where that fails, the editor works all the same, and the next run has another address."""
    with suppress(AligncomboError), replacing(_place(gold)) as fresh:
        fresh.touch(0o600)
        fresh.write_text(f"{VERSION} {address.port} {address.secret}\n", "ascii")


def _place(gold: Path) -> Path:
    """Not beside the gold, whose folder may be shared or committed."""
    name = hashlib.sha256(bytes(gold.resolve())).hexdigest()[:16]
    return user_state_path("aligncombo") / "annotate" / name
