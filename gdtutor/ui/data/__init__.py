"""The window's data views."""
