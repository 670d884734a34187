"""The 2012 paper's experiment, for any gold and any set of aligners."""
