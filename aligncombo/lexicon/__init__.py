"""Word lists, word vectors and the phrase matcher."""
