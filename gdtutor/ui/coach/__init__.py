"""The coach's bar, and the Runs tab with its comparisons."""
