"""Building, scoring, filtering and looking up paraphrase tables."""
