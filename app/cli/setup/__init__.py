"""The commands that install, check and serve."""
