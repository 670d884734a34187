"""The usual ways to merge the links of two directions (Koehn, Och & Marcu 2003)."""

from aligncombo.sdk import Link

METHODS = ("intersection", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and")
_NEIGHBOURS = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


def symmetrise(forward: set[Link], reverse: set[Link], method: str) -> set[Link]:
    union = forward | reverse
    links = union if method == "union" else forward & reverse
    if not method.startswith("grow-diag"):
        return links
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def take(i: int, j: int, free_ends: int) -> None:
        if (i not in sources) + (j not in targets) >= free_ends:
            links.add((i, j))
            sources.add(i)
            targets.add(j)

    grown: set[Link] = set()
    while fresh := sorted(links - grown):
        grown.update(fresh)
        for i, j in fresh:
            for di, dj in _NEIGHBOURS:
                if (i + di, j + dj) in union:
                    take(i + di, j + dj, 1)
    if "final" in method:
        for i, j in sorted(forward) + sorted(reverse):
            take(i, j, 2 if method.endswith("and") else 1)
    return links
