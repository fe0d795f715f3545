"""The Data tab, and opening, saving and recovering the work."""
