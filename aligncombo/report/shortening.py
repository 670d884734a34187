"""Names that must fit a place."""


def cut(text: str, longest: int) -> str:
    """The middle goes, since names differ most at their ends."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[1 - half :]}"
