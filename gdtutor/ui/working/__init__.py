"""The Working and Matrices tabs, and the diagram of the model."""
