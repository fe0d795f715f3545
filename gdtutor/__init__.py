"""A desktop tutor for gradient descent."""

__version__ = "0.1.0"
