"""Explain and change the skills that a bank holds."""
