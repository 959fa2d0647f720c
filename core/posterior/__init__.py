"""The full-Bayes posterior of the true Sharpe ratios."""
