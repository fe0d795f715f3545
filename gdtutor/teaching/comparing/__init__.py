"""Runs set side by side: the rate search, scaling, and a race of the optimisers."""
