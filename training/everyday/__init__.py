"""The files of the generation method `context`: `python -m training.everyday FOLDER`."""
