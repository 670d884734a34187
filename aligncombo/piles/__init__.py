"""Finds the paraphrases in a pile of texts."""
