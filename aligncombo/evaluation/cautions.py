"""What a reader must know before trusting a score. It travels with the score, to every output."""

TESTABLE_PAIRS = 6
"""On n pairs the paired test's least p is 2 / 2ⁿ, which is over 0.05 up to five."""
ENOUGH_PAIRS = 20
"""On fewer, a bootstrap interval holds the true score clearly less often than it claims."""


def too_few(pairs: int) -> str:
    """Why so few pairs say little, or "" if there are enough."""
    if pairs < TESTABLE_PAIRS:
        amount = "1 pair is" if pairs == 1 else f"{pairs} pairs are"
        return (
            f"{amount} too few to judge by; no gap can be significant on fewer than "
            f"{TESTABLE_PAIRS}"
        )
    if pairs < ENOUGH_PAIRS:
        return f"{pairs} pairs are too few to trust an interval, or to rule out a gap"
    return ""


def trained_on(seen: int, pairs: int, name: str = "") -> str:
    """That a system was scored on its own training pairs, or "" if it was not."""
    if not seen:
        return ""
    said = f"the model was trained on {seen:,} of these {pairs:,} pairs, so its score is too high"
    return f"{name}: {said}" if name else said


def cautions(seen: int, pairs: int, name: str = "") -> list[str]:
    return list(filter(None, [trained_on(seen, pairs, name), too_few(pairs)]))
