"""Rebuilds each shipped model: `python -m training.NAME`, with ALIGNCOMBO_DATA set."""
