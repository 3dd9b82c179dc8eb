"""The paths that a rule is limited to."""

import re

_GLOB = re.compile(r"(?![/~]|\w:|\.\.)[^`<>|#]{1,100}")
_TYPED = re.compile(r"(?:\{[^{}\s]*\}|[^\s,])+")
_FILES = re.compile(r"\*|[^/]\.\w+$")


def as_glob(text: str) -> str | None:
    """From the repository's top, and a folder with all that it holds. None if it is no such path."""
    glob = text.strip().strip("`").replace("\\", "/").removeprefix("./")
    if not (_GLOB.fullmatch(glob) and glob.isprintable()):
        return None
    is_folder = glob.endswith("/") or (glob.islower() and not _FILES.search(glob) and glob[0] != ".")
    return f"{glob.rstrip('/')}/**" if is_folder else glob if re.search("[/*.]", glob) else f"./{glob}"


def typed_globs(text: str) -> tuple[str, ...]:
    """Those of a list with spaces or commas between them. None at all, if one is no such path."""
    globs = [as_glob(each) for each in _TYPED.findall(text)]
    return tuple(filter(None, globs)) if all(globs) else ()
