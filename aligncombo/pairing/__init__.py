"""Finds sentence pairs in two versions of a document, or in a pile of texts."""
