"""The mathematics: Experiment → Model → Descent → Trace."""
