"""Tokens, stems, tags and parses, and a file for each language."""
