"""The editor as `annotate` serves it, with a file of gold behind it."""
