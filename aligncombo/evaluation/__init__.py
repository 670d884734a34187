"""Measures, significance, complementarity and corpus statistics."""
