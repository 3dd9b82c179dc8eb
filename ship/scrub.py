"""Take out of an export what must not leave: secrets, home paths and people's own words."""

from dataclasses import dataclass, field, replace

from skillbank.core.change import skill_folder
from skillbank.core.evidence import EVIDENCE_FOLDER, Evidence, digest_of, evidence_files
from skillbank.core.files import File, Files
from skillbank.core.redaction import redact_document


@dataclass
class Redactor:
    places: list[str] = field(default_factory=list)
    """`path:line` of each line that it changed, as the export counts lines."""
    _clean: set[bytes] = field(default_factory=set)

    def skill(self, name: str, files: Files, *, quotes: bool) -> Files:
        own = files if quotes else without_quotes(files)
        return {path: self.file(f"{skill_folder(name)}/{path}", file) for path, file in own.items()}

    def file(self, path: str, file: File) -> File:
        """A binary file stays as it is."""
        if file.data in self._clean or b"\0" in file.data:
            return file
        try:
            text = file.data.decode()
        except UnicodeDecodeError:
            return file
        if (redacted := redact_document(text)) == text:
            self._clean.add(file.data)
            return file
        known = set(text.split("\n"))
        self.places += [f"{path}:{n}" for n, line in enumerate(redacted.split("\n"), 1) if line not in known]
        return replace(file, data=redacted.encode())


def without_quotes(files: Files) -> Files:
    """A skill whose evidence keeps a digest of each quote, and no task. An unreadable record is left out."""
    records = evidence_files(files)
    kept = {path: file for path, file in files.items() if not _may_quote(path, file)}
    return kept | {path: _unquoted(record).to_file() for path, record in records.items() if path not in kept}


def _may_quote(path: str, file: File) -> bool:
    return path.startswith(f"{EVIDENCE_FOLDER}/") and (b'"quote"' in file.data or b'"task"' in file.data)


def _unquoted(record: Evidence) -> Evidence:
    sources = (
        replace(it, quote=None, quote_digest=it.quote_digest or digest_of(it.quote or "")) for it in record.sources
    )
    return replace(record, sources=tuple(sources), task=None)
