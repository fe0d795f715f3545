"""The window's lessons views."""
