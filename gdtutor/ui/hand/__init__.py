"""Working by hand, checking a table, exercises, and the teachers' dialogs."""
