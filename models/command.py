"""Any program as a model: the prompt on its stdin, the answer on its stdout."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from skillbank.core.errors import InputError, ToolError
from skillbank.core.places import cache_folder
from skillbank.models.agent_homes import FOLDER_PREFIX
from skillbank.models.guard import GUARD_VARIABLE, inside_drafter
from skillbank.models.model import Completion
from skillbank.models.presets import PRESETS
from skillbank.models.replies import (
    MAX_REPLY_BYTES,
    Failure,
    completion,
    expecting_shape,
    failed,
    model_name,
    says_too_long,
    timed_out,
    without_keys,
    without_secrets,
)

_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>&1", "2>/dev/null"}
_FAILURE_PATTERNS = {
    Failure.RATE_LIMIT: re.compile(r"rate.?limit|usage limit|hit your .{0,20}limit|quota|\b429\b", re.IGNORECASE),
    Failure.OVERLOADED: re.compile(r"overloaded|\b(503|529)\b", re.IGNORECASE),
}
_STDERR_BYTES = 65_536
_QUOTED_TAIL = 280


class CommandModel:
    def __init__(self, command: str, model: str | None, timeout: float) -> None:
        words = _split(command)
        program = Path(words[0]).name
        self._preset = PRESETS.get(program) if len(words) == 1 else None
        self._words = [
            *words,
            *((*self._preset.arguments, *self._preset.login_arguments()) if self._preset else ()),
            *(("--model", model) if model else ()),
        ]
        self._timeout = timeout
        self._who = f"`{program}`"
        self.name = model_name(f"command:{program}", model)

    @property
    def destination(self) -> str:
        return without_keys(shlex.join(self._words))

    def complete(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Completion:
        """A program has no way to be given `schema`, so the prompt must describe the answer."""
        if inside_drafter():
            raise ToolError(f"A drafter may not start another drafter, and {GUARD_VARIABLE} says that this is one.")
        status, out, err = self._run(prompt)
        if len(out) > MAX_REPLY_BYTES:
            raise Failure.OVERSIZED.error(self._who)
        stdout, stderr = out.decode("utf-8-sig", "replace"), err.decode(errors="replace")
        crash = self._explain(f"exited with status {status}", stderr.strip() or stdout) if status else None
        if self._preset is None:
            if crash:
                raise crash
            return completion(self._who, prompt, stdout)
        remedy = "Update it, or give --command with your own arguments."
        with expecting_shape(crash or failed(self._who, "did not print the JSON that it documents", remedy)):
            output = self._preset.read(stdout)
            if output.failure:
                raise output.failure.error(self._who)
            if output.error:
                raise self._explain("failed", output.error)
            if crash:
                raise crash
            return completion(self._who, prompt, output.text, output.input_tokens, output.output_tokens)

    def _run(self, prompt: str) -> tuple[int, bytes, bytes]:
        program = shutil.which(self._words[0])
        if program is None:
            raise failed(self._who, "was not found, or is not executable", "Install it, or give its full path.")
        words = [str(Path(program).absolute()), *self._words[1:]]
        try:
            with self._place() as (folder, variables):
                environment = {**os.environ, **variables, GUARD_VARIABLE: "1"}
                return _capture(words, prompt, folder, environment, self._timeout)
        except subprocess.TimeoutExpired:
            raise timed_out(self._who, self._timeout) from None
        except OSError as error:
            raise failed(self._who, "could not be started", "Check that it runs by itself.", said=str(error)) from error

    @contextmanager
    def _place(self) -> Iterator[tuple[str | None, dict[str, str]]]:
        """The folder to run in, and the variables to add.

        An agent CLI runs in a folder of its own, so that it reads no project files. A custom command runs here.
        """
        if self._preset is None:
            yield None, {}
            return
        # Agents look for settings in parent folders too, so not under /tmp, where anyone can write.
        cache = cache_folder().absolute()
        cache.mkdir(parents=True, exist_ok=True)
        try:
            with tempfile.TemporaryDirectory(prefix=FOLDER_PREFIX, dir=cache, ignore_cleanup_errors=True) as folder:
                for name, content in self._preset.files.items():
                    path = Path(folder, name)
                    path.parent.mkdir(exist_ok=True)
                    path.write_text(content, encoding="utf-8")
                yield folder, {name: value.format(folder=folder) for name, value in self._preset.environment.items()}
        finally:
            self._preset.clean_up()

    def _explain(self, problem: str, output: str) -> ToolError:
        said = without_secrets(output).strip()[-_QUOTED_TAIL:]  # keys first, or shortening could leave half of one
        if says_too_long(said):
            return Failure.TOO_LONG.error(self._who, said)
        for failure, sign in _FAILURE_PATTERNS.items():
            if sign.search(said):
                return failure.error(self._who, said)
        return failed(self._who, problem, "Check that it runs by itself, is up to date and is logged in.", said=said)


def _split(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"--command cannot be split into words: {str(error).lower()}.") from error
    if not words or not words[0]:
        raise InputError(f"--drafter command needs --command: {', '.join(PRESETS)}, or a command line of your own.")
    if _SHELL_OPERATORS.intersection(words) or re.match(r"\w+=", words[0]):
        raise InputError("--command runs without a shell. For a pipe, redirection or variable, use sh -c '...'.")
    return [str(Path.home() / word[2:]) if word.startswith("~/") else word for word in words]


def _capture(
    words: list[str], stdin: str, folder: str | None, environment: Mapping[str, str], timeout: float
) -> tuple[int, bytes, bytes]:
    # Files, because a helper that the program leaves running would hold a pipe open.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        with subprocess.Popen(
            words, stdin=subprocess.PIPE, stdout=out, stderr=err, cwd=folder, env=environment, start_new_session=True
        ) as process:
            try:
                process.communicate(stdin.encode(errors="replace"), timeout=timeout)
            except BaseException:  # Ctrl-C too, which does not reach another session
                _end_group(process)
                raise
        return process.returncode, _tail(out, MAX_REPLY_BYTES + 1), _tail(err, _STDERR_BYTES)


def _tail(file: IO[bytes], size: int) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - size))
    return file.read()


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
