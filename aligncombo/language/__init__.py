"""Tokens, stems, tags, parses and lexicons."""
