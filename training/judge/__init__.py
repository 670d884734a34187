"""Teaches the judge of meaning: `python -m training.judge`."""
