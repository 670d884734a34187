"""Serves the editor to this machine alone: one page, and one address that saves its edits."""

import logging
import secrets
import socket
from typing import Any

import waitress
from flask import Flask, Response, abort, request

from aligncombo.core.errors import AligncomboError
from aligncombo.editor.annotation import Annotation, Edit
from aligncombo.report.viewer import served_page

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "connect-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server:
    """Takes its port at once, so that one in use is refused before any pair is aligned."""

    def __init__(self, port: int) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError:
            raise AligncomboError(
                f"port {port} is in use or not allowed; leave out --port to get a free one"
            ) from None
        self._port = self._socket.getsockname()[1]
        self._token = secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{self._port}/{self._token}/"

    def run(self, annotation: Annotation) -> None:
        """Until Ctrl-C. One thread takes the requests in turn, so no two edits cross."""
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        app = application(annotation, self._port, self._token)
        waitress.create_server(app, sockets=[self._socket], threads=1).run()

    def close(self) -> None:
        self._socket.close()


def application(annotation: Annotation, port: int, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    hosts = {f"{LOOPBACK}:{port}", f"localhost:{port}"}

    @app.before_request
    def refuse_strangers() -> Response | None:
        # Another site's page can reach this port, even under a name of its own that leads here.
        host = request.headers.get("Host")
        is_local = host in hosts and request.origin in (None, f"http://{host}")
        given = request.path.split("/")[1]
        if is_local and secrets.compare_digest(given.encode(), token.encode()):
            return None
        return _refusal("use the whole address that `aligncombo annotate` printed", 403)

    @app.get(f"/{token}/")
    def page() -> str:
        annotation.refresh()
        return served_page(annotation.pairs, annotation.gold.path.name, len(annotation.history))

    @app.post(f"/{token}/edits")
    def save() -> dict[str, Any]:
        """Saves the edits, and answers with all the work that this tab has not seen."""
        try:
            edits = [_edit(given, len(annotation.pairs)) for given in request.json["edits"]]
            seen = int(request.json["seen"])
        except (AttributeError, KeyError, TypeError, ValueError):
            abort(_refusal("these are not edits of this page; reload it", 400))
        annotation.apply(edits)
        return {"seen": len(annotation.history), "work": annotation.work_since(seen)}

    @app.errorhandler(AligncomboError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> Response:
        return _refusal(str(error), 409)

    @app.after_request
    def keep_private(response: Response) -> Response:
        response.headers.update(HEADERS)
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
