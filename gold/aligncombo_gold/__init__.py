"""Data only: the registry of gold sets, and two small model-labelled samples."""
