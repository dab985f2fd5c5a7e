"""The numerical routes behind `fit_linear` and `cv_ridge`."""
