"""What a plugin is, and how plugins are found and built."""
