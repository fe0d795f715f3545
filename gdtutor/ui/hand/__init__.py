"""The window's hand views."""
