"""The way of the data: annotate, propose, unite, validate, select. Models and training."""
