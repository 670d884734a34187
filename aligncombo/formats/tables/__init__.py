"""Paraphrase tables: one module a format.

A reader takes the input and a counter of the rows that it leaves out, by reason. A writer turns
an entry into text, or into None if the format cannot hold it; `mutual` says that the table also
holds the entry the other way round.
"""
