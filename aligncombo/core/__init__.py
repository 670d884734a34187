"""Sentences, spans, links, candidates and errors. Imports nothing else of ours."""
