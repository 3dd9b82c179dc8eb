"""The subjects that skills are named after."""
