"""What differs between two wordings, and of which kind each difference is."""
