"""The window's model views."""
