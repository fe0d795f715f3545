"""The set-up panel and the Steps tab."""
