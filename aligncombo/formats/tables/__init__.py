"""Paraphrase tables: one module a format.

A reader takes the input, and a `Beside` in which it notes what is no entry. A writer turns
an entry into text, or into None if the format cannot hold it; `mutual` says that the table also
holds the entry the other way round.
"""
