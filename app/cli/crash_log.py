"""The traceback of the last crash, in a form that can be attached to a bug report."""

import platform
import traceback
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from skillbank.core.places import cache_folder
from skillbank.core.redaction import redact
from skillbank.core.text import printable
from skillbank.models.replies import without_keys


def write_crash_log(error: Exception) -> Path:
    versions = f"smb {version('skill-memory-bank')}, Python {platform.python_version()}, {platform.platform()}"
    trace = printable(redact(without_keys("".join(traceback.format_exception(error)))))
    log = cache_folder() / "crash.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    log.touch(0o600)
    log.write_text(f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, {versions}\n\n{trace}", encoding="utf-8")
    return log
