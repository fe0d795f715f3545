"""The parts of the table reader. Other packages use storage.tables."""
