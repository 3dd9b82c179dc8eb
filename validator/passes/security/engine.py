"""One run of Semgrep, with its size limits and ignore lists turned off so that it skips no file."""

import json
import os
import subprocess
import sysconfig
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, Self

from skillbank.core.errors import ToolError

Report = dict[str, Any]

_FLAGS = (
    "--metrics=off",
    "--disable-version-check",
    "--json",
    "--quiet",
    "--disable-nosem",
    "--no-git-ignore",
    "--max-target-bytes=0",
    "--no-exclude-binary-files",
    "--timeout=30",
    "--timeout-threshold=0",
    "--no-rewrite-rule-ids",
    # One thread: the other cores prepare skills meanwhile, and Semgrep's threads busy-wait when they share a core.
    "--jobs=1",
    # Working out which files each rule may skip takes a quarter of the start, and few can be skipped.
    "--optimizations=none",
)
# Semgrep reads SEMGREP_* variables as flags, so it inherits only what a process needs to start.
_INHERITED = ("PATH", "SYSTEMROOT")
REINSTALL = "Reinstall skill-memory-bank, which brings Semgrep with it."
DEADLINE_SECONDS = 600


def _package() -> Path:
    spec = find_spec("semgrep")
    if not spec or not spec.origin:
        raise ToolError(f"Semgrep is not installed, so the security pass cannot run. {REINSTALL}")
    return Path(spec.origin).parent


def semgrep_version() -> str:
    _package()
    from semgrep import __VERSION__  # type: ignore[import-untyped]

    return str(__VERSION__)


class Run:
    """Scans `targets`, which are texts by their file names. It starts on entry, and `report` waits for it."""

    def __init__(self, rules: Sequence[object], targets: Mapping[str, str]) -> None:
        self._rules, self._targets = rules, targets

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="smb-scan-")))
            (self._folder / "rules.json").write_text(json.dumps({"rules": self._rules}, ensure_ascii=False), "utf-8")
            # An empty ignore file lifts Semgrep's own list of folders and names to skip.
            (self._folder / ".semgrepignore").touch()
            (self._folder / "targets").mkdir()
            for name, text in self._targets.items():
                (self._folder / "targets" / name).write_bytes(text.encode(errors="replace"))
            self._process = self._start("--experimental")
            cleanup.callback(self._stop)
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def report(self) -> Report:
        report = self._wait()
        if report is None:
            # The native route is ten times as quick to start, but Semgrep does not promise to keep it.
            self._process = self._start()
            report = self._wait()
        if report is None:
            said = (self._folder / "stderr").read_text("utf-8", "replace").strip()[:300]
            raise ToolError(f"Semgrep failed to report, with status {self._process.returncode}. {said}\n{REINSTALL}")
        if report.get("skipped_rules"):
            raise ToolError(f"Semgrep skipped some of the security rules. {REINSTALL}")
        for error in report["errors"]:
            if "path" not in error:
                raise ToolError(f"Semgrep failed: {error.get('message', error['type'])}\n{REINSTALL}")
        return report

    def _stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _start(self, *route: str) -> "subprocess.Popen[bytes]":
        package = _package()
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        # The plain route hands over to a script that lies beside this Python, which pipx keeps off PATH.
        scripts = sysconfig.get_path("scripts")
        environment["PATH"] = os.pathsep.join([scripts, environment.get("PATH", ""), os.defpath])
        environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(self._folder))
        try:
            with (self._folder / "stdout").open("wb") as out, (self._folder / "stderr").open("wb") as err:
                # This is what the `semgrep` script does, less the start of a second Python.
                return subprocess.Popen(
                    ["osemgrep", "scan", *route, *_FLAGS, "--config=rules.json", "--project-root=.", "targets"],
                    executable=package / "bin" / ("semgrep-core.exe" if os.name == "nt" else "semgrep-core"),
                    cwd=self._folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                )
        except OSError as error:
            raise ToolError(f"Semgrep could not start: {error.strerror}. {REINSTALL}") from error

    def _wait(self) -> Report | None:
        # A wait with a timeout polls, and so would notice the end up to 50 ms late.
        waiter = Thread(target=self._process.wait)
        waiter.start()
        waiter.join(DEADLINE_SECONDS)
        if waiter.is_alive():
            self._stop()
            raise ToolError(f"Semgrep did not finish in {DEADLINE_SECONDS} seconds. Validate fewer skills at a time.")
        try:
            report: Report = json.loads((self._folder / "stdout").read_bytes())
        except ValueError:
            return None
        match report:
            case {"results": list(), "errors": list(), "paths": {"scanned": list()}}:
                return report if self._process.returncode == 0 or report["errors"] else None
        return None
