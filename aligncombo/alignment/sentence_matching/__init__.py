"""Which sentences of two documents, or of two long passages, go together."""
