"""Stand-alone Bayesian estimators, samplers and diagnostics."""
