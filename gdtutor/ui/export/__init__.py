"""The window's export views."""
