"""One Report, and a small writer per format."""
