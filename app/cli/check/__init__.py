"""The commands that validate and measure skills."""
