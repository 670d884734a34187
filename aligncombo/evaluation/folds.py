from aligncombo.learning.folds import assign_folds as assign_folds
