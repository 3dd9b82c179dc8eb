"""The commands that read the bank, and those for private notes."""
