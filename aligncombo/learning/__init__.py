"""Small learners: named features, folds, a linear model and a network.

Fitting imports scikit-learn or SciPy, late. Predicting needs numpy alone.
"""
