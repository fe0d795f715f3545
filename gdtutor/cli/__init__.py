"""The command line: arguments to an Experiment, and output."""
