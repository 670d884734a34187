"""Says whether a pair is a paraphrase or an entailment (Malakasiotis 2011, chapter 3)."""
