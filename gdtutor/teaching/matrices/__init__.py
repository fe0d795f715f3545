"""Descent in matrix form, the normal equation, the bench and the loop race."""
