"""The set-up panel, and the tabs under the plots."""
