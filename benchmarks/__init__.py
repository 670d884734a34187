"""Figures beside peers: `python -m benchmarks.NAME`, with ALIGNCOMBO_DATA set."""
