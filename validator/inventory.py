"""Sorts a skill's files into text to scan, ordinary assets, and findings. A file that is skipped is reported."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable

from skillbank.core.files import SKILL_FILE, File, Mode
from skillbank.core.finding import Finding
from skillbank.validator.catalogue import finding
from skillbank.validator.skill import Skill

MAX_FILE_BYTES = 5_000_000
MAX_SKILL_BYTES = 30_000_000
MAX_FILES = 2_000
MAX_LINK_HOPS = 40
MAX_PATH = 4096
_HEAD = 65_536
"""Enough to tell what a file is, and for pass 5 to find text behind a false header."""

_EXECUTABLE = re.compile(
    rb"\x7fELF|MZ|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm|.[\x0c-\x0f]\r\n[\0-\x03]\0\0\0", re.S
)
_ASSET_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF|BM|II\*\0|MM\0\*|\0\0[\x01\x02]\0|icns|8BPS|.{4}ftyp|\x1aE\xdf\xa3|ID3|\xff[\xe2-\xfb]|OggS"
    rb"|fLaC|wOF[F2]|OTTO|\0\x01\0\0|true\0|ttcf|.{34}LP|%PDF|\xd0\xcf\x11\xe0|PK[\x03\x05]|\x1f\x8b|BZh|\xfd7zXZ|7z\xbc\xaf"
    rb"|\(\xb5/\xfd|.{257}ustar|SQLite format|PAR1|\x93NUMPY|glTF|\0\0\0\x01Bud1",
    re.S,
)
_ASSET_NAME = re.compile(
    r"\.(png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|icns|psd|mp[34]|m4a|mov|webm|wav|ogg|flac|woff2?|[ot]tf|ttc|eot|pdf"
    r"|(doc|xls|ppt|dot|pot|xlt)[xm]?|od[pst]|epub|zip|skill|t?gz|bz2|xz|7z|zst|tar|sqlite3?|db|parquet|np[yz]|glb"
    r"|ds_store)$",
    re.I,
)
_TEXT_NAME = re.compile(
    r"\.(mdx?|markdown|txt|rst|html?|xml|svg|css|[ct]sv|jsonl?|ya?ml|toml|ini|cfg|env|py|[cm]?[jt]sx?|(ba|z)?sh|ps1"
    r"|bat|cmd|rb|pl|php|lua|go|rs|java|sql)$",
    re.I,
)
_PRINTABLE = bytes([*b"\t\r\n", *range(32, 127)])


def take_inventory(skill: Skill) -> tuple[Skill, list[Finding]]:
    """The skill as the passes get it, and its faulty files. What is not text within the limit is cut to its start."""
    size = sum(_size(path, file) for path, file in skill.files.items())
    if len(skill.files) > MAX_FILES or size > MAX_SKILL_BYTES:
        message = (
            f"The skill has more than {MAX_FILES:,} files or {MAX_SKILL_BYTES:,} bytes of text, and was not checked."
        )
        return Skill(skill.folder, {}), [finding("limit-exceeded", message)]
    files, findings = dict(skill.files), list(skill.notes)
    for path, file in skill.files.items():
        if file.mode is Mode.LINK:
            findings += _check_link(skill, path)
        elif len(file.data) > MAX_FILE_BYTES or skill.text(path) is None:
            files[path] = File(file.data[:_HEAD], file.mode)
            findings += filter(None, [_why_not_scanned(path, file)])
    return Skill(skill.folder, files), findings


def gather(files: Iterable[tuple[str, File]]) -> dict[str, File]:
    """Reads only until the skill is past a limit, which `take_inventory` then reports."""
    gathered, size = {}, 0
    for path, file in files:
        gathered[path] = File(file.data[:_HEAD], file.mode) if _is_binary_asset(path, file) else file
        size += _size(path, file)
        if len(gathered) > MAX_FILES or size > MAX_SKILL_BYTES:
            break
    return gathered


def _is_asset(path: str, file: File) -> bool:
    """Both the suffix and the first bytes must be those of an asset, such as an image."""
    return bool(_ASSET_NAME.search(path) and _ASSET_START.match(file.data))


def _is_binary_asset(path: str, file: File) -> bool:
    return _is_asset(path, file) and b"\0" in file.data[:_HEAD]


def _size(path: str, file: File) -> int:
    return 0 if _is_binary_asset(path, file) else min(len(file.data), MAX_FILE_BYTES)


def follow_links(path: str, link_at: Callable[[str], str | None]) -> str | None:
    """`path` with its symbolic links resolved, or None if it leaves its tree or the links form a loop."""
    if len(path) > MAX_PATH:
        return None
    done: list[str] = []
    ahead, hops = path.split("/")[::-1], 0
    while ahead:
        part = ahead.pop()
        if part == "..":
            if not done:
                return None
            done.pop()
        elif part not in ("", "."):
            target = link_at("/".join([*done, part]))
            if target is None:
                done.append(part)
            elif (hops := hops + 1) > MAX_LINK_HOPS or posixpath.isabs(target) or len(target) > MAX_PATH:
                return None
            else:
                ahead += target.split("/")[::-1]
    return "/".join(done)


def locate(skill: Skill, path: str) -> str | None:
    """The skill's own file or folder that `path` leads to."""

    def link_at(step: str) -> str | None:
        file = skill.files.get(step)
        return os.fsdecode(file.data) if file and file.mode is Mode.LINK else None

    real = follow_links(path, link_at)
    return real if real in skill.files or real in skill.folders else None


def linked_skill_file(target: str) -> Finding:
    return finding("skill-file-linked", f"SKILL.md is a symbolic link to {target}, so Codex skips the skill.")


def _check_link(skill: Skill, path: str) -> list[Finding]:
    if locate(skill, path) is not None and path != SKILL_FILE:
        return []
    message = f"This symbolic link leads to {os.fsdecode(skill.files[path].data)}, which is no file of the skill."
    if path == SKILL_FILE:
        message = "SKILL.md is a symbolic link that cannot be followed, so it was not checked."
    return [finding("symlink-unsafe", message, file=path)]


def _why_not_scanned(path: str, file: File) -> Finding | None:
    data = file.data
    if _is_asset(path, file):
        return None
    if _EXECUTABLE.match(data) and b"\0" in data:
        return finding("executable-binary", "This file is compiled code.", file=path)
    if not (_TEXT_NAME.search(path) or file.mode is Mode.EXECUTABLE or _reads_as_text(data)):
        return finding("unknown-binary", "This binary file is of no known kind, and was not scanned.", file=path)
    if len(data) > MAX_FILE_BYTES:
        message = f"This file has more than {MAX_FILE_BYTES:,} bytes, and was not scanned."
        return finding("limit-exceeded", message, file=path)
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return finding("not-utf8", "This file is UTF-16, and was not scanned.", file=path)
    try:
        data.decode()
        offset = data.index(0)
    except UnicodeDecodeError as error:
        offset = error.start
    lines = data[:offset].decode("utf-8-sig").split("\n")
    message = f"Byte 0x{data[offset]:02X} has no place in UTF-8 text, so the file was not scanned."
    return finding("not-utf8", message, (len(lines), len(lines[-1]) + 1), file=path)


def _reads_as_text(data: bytes) -> bool:
    """A script, or mostly ASCII once NUL is gone, as UTF-16 and text with stray bytes are."""
    visible = data.replace(b"\0", b"")
    return data.startswith(b"#!") or len(visible.translate(None, _PRINTABLE)) * 5 < len(visible)
