"""Pairs the sentences of two versions of a document, and says what changed."""
