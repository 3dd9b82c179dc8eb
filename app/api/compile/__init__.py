"""From conversations to commits. Start at `session.py`."""
