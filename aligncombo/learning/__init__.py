"""Named features, folds, fitting with scikit-learn, and weights as arrays."""
