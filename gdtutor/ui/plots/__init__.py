"""The landscape, the cost and the fit."""
