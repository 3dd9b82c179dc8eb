"""A module for each transcript format. `table.py` lists them."""
