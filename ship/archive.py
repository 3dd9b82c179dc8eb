"""Write files as a zip or a folder: all of them, or none."""

import io
import tempfile
import zipfile
from pathlib import Path

from skillbank.bank.transaction import write_file
from skillbank.core.errors import InputError
from skillbank.core.files import Files

_UNIX = 3


def zipped(files: Files) -> bytes:
    """The same bytes on any machine: in order, undated, and stored, because builds of zlib compress differently."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            entry = zipfile.ZipInfo(path)
            entry.create_system, entry.external_attr = _UNIX, files[path].mode << 16
            archive.writestr(entry, files[path].data)
    return buffer.getvalue()


def require_room(output: Path) -> None:
    """Refuse an output that would overwrite anything but an earlier zip."""
    if output.name == "-" or output.suffix.lower() in (".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z"):
        raise InputError(f"An export cannot go to {output}. Name a folder, or a file that ends in .zip.")
    if is_zip(output) and output.is_dir():
        raise InputError(f"{output} is a folder. Name another file.")
    if not is_zip(output) and output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} is already there. Name a new or empty folder, or a file that ends in .zip.")


def is_zip(output: Path) -> bool:
    return output.suffix.lower() == ".zip"


def put(files: Files, folder: Path) -> None:
    """The files are laid out in a staging folder first, where a full disk does no harm."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".smb-", dir=folder) as staging:
        for path, file in files.items():
            write_file(Path(staging, path), file)
        for entry in list(Path(staging).iterdir()):
            entry.replace(folder / entry.name)
