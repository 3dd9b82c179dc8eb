"""What keeps a long run of the gate quick and small."""

import gc
import sys


def collect_seldom() -> None:
    """Tokens and passages are many and form no cycles, yet by default the collector goes over them again and again."""
    gc.set_threshold(2_000_000)


def give_back_memory() -> None:
    """glibc keeps what is freed, so each process would stay as large as its largest skill made it."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
