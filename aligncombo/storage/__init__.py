"""Whole-or-nothing writing, model folders, work folders and the cache."""
