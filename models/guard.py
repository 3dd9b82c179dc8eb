"""Keeps an agent that drafts for `smb` from starting `smb` again.

This is a module of its own so that `smb hook` can import it without the slow HTTP clients.
"""

import os

GUARD_VARIABLE = "SMB_INSIDE_DRAFTER"


def inside_drafter() -> bool:
    """Whether a drafter started this process, as when the agent's own hook calls `smb`."""
    return bool(os.environ.get(GUARD_VARIABLE))
