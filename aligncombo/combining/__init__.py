"""Combines the links of several aligners, with no gold."""
