import io
import subprocess
import sys

from rich.console import Console
from rich.text import Text

from aligncombo.report.terminal import show_results


def test_partners_share_a_colour_and_text_stays_text(fast, monkeypatch):
    monkeypatch.setattr(Console, "_environ", {"FORCE_COLOR": "1", "TERM": "xterm-256color"})
    out = io.StringIO()
    result = fast.align(
        ["[red]", "\x1b[2J", "the", "shop", "closed"], ["[red]", "the", "store", "shut"]
    )
    show_results([result], out)
    shown = Text.from_ansi(out.getvalue())
    colours = {shown.plain[s.start : s.end]: s.style.color for s in shown.spans}
    assert colours["shop"] == colours["store"] != colours["closed"] == colours["shut"]
    assert "[red]" in shown.plain and "\x1b[2J" not in out.getvalue()


def test_help_imports_no_heavy_library():
    code = "import sys, aligncombo.cli.main; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "sklearn", "spacy", "onnxruntime"} & set(imported)
