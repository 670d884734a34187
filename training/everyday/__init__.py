"""The learned files of `paraphrase`: `python -m training.everyday FOLDER`."""
