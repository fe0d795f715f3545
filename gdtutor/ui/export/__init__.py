"""The export dialog, and exporting in the background."""
