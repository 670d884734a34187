"""Links the shipped general pairs anew: `python -m training.general [PRESET]`."""

import sys

import aligncombo
from aligncombo.validation.general import general_file, general_pairs


def relink(lang: str, preset: str = "large") -> None:
    results = aligncombo.load(preset, lang).align_all(general_pairs(lang))
    lines = ["source\ttarget\tlinks\n"]
    for result in results:
        source, target = " ".join(result.source), " ".join(result.target)
        links = " ".join(f"{i}-{j}" for i, j in sorted(result.links))
        lines.append(f"{source}\t{target}\t{links}\n")
    general_file(lang).write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    for code in ("en", "fr"):
        relink(code, *sys.argv[1:])
