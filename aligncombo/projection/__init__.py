"""Carries labels, spans and inline markup from a sentence to its translation or paraphrase."""
