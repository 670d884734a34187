"""Serves the editor to this machine alone: one page, and one address that saves its edits."""

import logging
import secrets
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

import waitress
from flask import Flask, Response, abort, request

from aligncombo.core.errors import AligncomboError
from aligncombo.editor.address import last_address, new_address, remember
from aligncombo.editor.annotation import Annotation, Edit
from aligncombo.formats.editor_rows import revision, work_on
from aligncombo.report.viewer import pair_keys, served_page

LOOPBACK = "127.0.0.1"
NAMES = LOOPBACK, "localhost"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "connect-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """Takes its port at once, so that one in use is refused before any pair is aligned.

    With no port named, it takes the one that this gold had last, where open tabs look for it.
    """

    def __init__(self, port: int, gold: Path) -> None:
        last = last_address(gold)
        self._socket = _listening([last.port, 0] if last and not port else [port])
        port = self._socket.getsockname()[1]
        own = last if last and last.port == port else new_address(port)
        if own != last:
            remember(gold, own)
        self._secret, self._run = own.secret, secrets.token_hex(16)
        self._token = own.token(self._run)
        self.address = f"http://{LOOPBACK}:{port}/{self._token}/"

    def run(self, annotation: Annotation) -> None:
        """Until Ctrl-C. One thread takes the requests in turn, so no two edits cross."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        app = application(annotation, self._token, self._secret, self._run)
        waitress.create_server(app, sockets=[self._socket], threads=1).run()

    def close(self) -> None:
        self._socket.close()


def _listening(ports: list[int]) -> socket.socket:
    for port in ports:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, port))
    raise AligncomboError(
        f"port {ports[0]} is in use or not allowed; leave out --port to get a free one"
    )


def application(annotation: Annotation, token: str, secret: str, run: str) -> Flask:
    app = Flask(__name__, static_folder=None)

    @app.before_request
    def refuse_strangers() -> Response | None:
        # Another site's page can reach this port, even under a name of its own that leads here.
        # The port tells nothing: a browser leaves out 80, and a tunnel may have another.
        host = request.headers.get("Host", "")
        is_local = host.split(":")[0] in NAMES and request.origin in (None, f"http://{host}")
        given = request.path.split("/")[1]
        if is_local and secrets.compare_digest(given.encode(), token.encode()):
            return None
        return _refusal("use the whole address that `aligncombo annotate` printed", 403)

    @app.get(f"/{token}/")
    def page() -> str:
        annotation.refresh()
        state = {"seen": len(annotation.history), "listing": annotation.listing, "secret": secret}
        return served_page(annotation.pairs, annotation.gold.path.name, state)

    @app.post(f"/{token}/edits")
    def save() -> dict[str, Any]:
        """Saves the edits, and answers with all the work that this tab has not seen.

        Edits name pairs by their places. A tab that has another list gets this one's keys instead.
        """
        annotation.refresh()
        try:
            if request.json.get("listing", annotation.listing) != annotation.listing:
                keys = pair_keys([pair.record for pair in annotation.pairs])
                return {"listing": annotation.listing, "keys": keys}
            edits = [_edit(given, len(annotation.pairs)) for given in request.json["edits"]]
            seen = int(request.json["seen"])
        except (AttributeError, KeyError, TypeError, ValueError):
            abort(_refusal("these are not edits of this page; reload it", 400))
        annotation.apply(edits)
        changed = annotation.changed_since(seen)
        return {
            "seen": len(annotation.history),
            "work": {place: work_on(record) for place, record in changed.items()},
            "revisions": {place: revision(record) for place, record in changed.items()},
        }

    @app.errorhandler(AligncomboError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> Response:
        return _refusal(str(error), 409)

    @app.after_request
    def keep_private(response: Response) -> Response:
        response.headers.update(HEADERS | {"Aligncombo-Run": run})
        return response

    return app


def _refusal(reason: str, status: int) -> Response:
    return Response(reason, status, mimetype="text/plain")


def _edit(given: dict[str, Any], pairs: int) -> Edit:
    edit = Edit(given["pair"], {}, given.get("reviewed"))
    for key, kind in given["marks"].items():
        i, j = map(int, key.split("-"))
        edit.marks[i, j] = kind
    is_valid = (
        type(edit.pair) is int
        and 0 <= edit.pair < pairs
        and isinstance(edit.reviewed, bool | None)
        and {*edit.marks.values()} <= {"sure", "possible", None}
    )
    if not is_valid:
        raise ValueError
    return edit
