"""Problems to work by hand, made from a seed."""
