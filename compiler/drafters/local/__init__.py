"""The default drafter: offline and deterministic. Start at `drafter.py`."""
