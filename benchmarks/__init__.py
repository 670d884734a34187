"""Speed and accuracy beside peers, in one run: `python -m benchmarks.NAME`, with ALIGNCOMBO_DATA set."""
