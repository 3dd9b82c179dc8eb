"""Printing and asking, as all commands share them."""
