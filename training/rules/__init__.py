"""The shipped paraphrasing rules: `python -m training.rules`."""
