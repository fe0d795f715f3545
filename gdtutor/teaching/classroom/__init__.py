"""A class: its list, its problems, and the marking of what comes back."""
