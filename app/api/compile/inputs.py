"""From the files, folders and `-` that were named to conversations."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from skillbank.compiler.transcripts.conversation import Transcript
from skillbank.compiler.transcripts.dialogue import Dialogue, to_dialogues
from skillbank.compiler.transcripts.read import read_bytes, read_file, transcript_files
from skillbank.core.errors import InputError
from skillbank.core.text import plural, shorten

StrPath = str | os.PathLike[str]


@dataclass
class Inputs:
    dialogues: list[Dialogue] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)

    def whole(self) -> list[Dialogue]:
        """The conversations, provided that everything named could be read."""
        if self.errors:
            raise InputError("\n".join(map(str, self.errors)))
        return self.dialogues


def read_inputs(names: Iterable[StrPath]) -> Inputs:
    inputs, transcripts = Inputs(), []
    for name in dict.fromkeys(os.fspath(name) for name in names):
        try:
            transcripts += _read(name, inputs.warnings)
        except InputError as error:
            inputs.errors.append(error)
    inputs.warnings += [warning for transcript in transcripts for warning in transcript.warnings]
    inputs.dialogues = to_dialogues(transcripts)
    return inputs


def read_uploads(files: Mapping[str, bytes]) -> Inputs:
    transcripts = [read_bytes(data, name) for name, data in files.items()]
    return Inputs(to_dialogues(transcripts), [warning for each in transcripts for warning in each.warnings])


def _read(name: str, warnings: list[str]) -> list[Transcript]:
    if name == "-":
        return [read_bytes(sys.stdin.buffer.read(), name)]
    if not Path(name).is_dir():
        return [read_file(Path(name), name)]
    transcripts, passed_over = [], []
    for path in transcript_files(Path(name)):
        try:
            transcripts.append(read_file(path))
        except InputError:
            passed_over.append(path.name)
    if not transcripts:
        raise InputError(f"{name}: no transcript is in this folder. Name a file to see why it is not read.")
    if passed_over:
        listed = shorten(", ".join(passed_over), 100)
        warnings.append(f"{name}: passed over {plural(len(passed_over), 'file')} with no transcript ({listed}).")
    return transcripts
