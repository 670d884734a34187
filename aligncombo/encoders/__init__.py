"""Pretrained transformers: how they are fetched, built as graphs and run."""
