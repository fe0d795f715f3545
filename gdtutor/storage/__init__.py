"""Reading tables; saving and opening experiments."""
