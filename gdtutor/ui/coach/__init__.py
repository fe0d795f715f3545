"""The window's coach views."""
