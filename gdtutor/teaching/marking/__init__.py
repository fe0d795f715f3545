"""The one marker: for hand work, pasted tables and a whole class."""
