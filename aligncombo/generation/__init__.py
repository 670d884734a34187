"""Generates paraphrases by rules, and ranks them (Malakasiotis 2011, chapters 4 and 5)."""
