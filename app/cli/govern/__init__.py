"""The commands that explain and change the bank after compiling."""
