import pytest

from skillbank.bank.git import BlobReader
from skillbank.bank.store import read_commit
from skillbank.core.errors import RepositoryError


def test_a_blob_that_is_cut_short_does_not_spill_into_the_next(repo):
    repo.write("large", "x" * 3_000_000)
    repo.write("small", "one\ntwo\n")
    repo.commit()
    large, small = repo.git("rev-parse", "HEAD:large", "HEAD:small").split()
    with BlobReader(repo.root) as blobs:
        assert blobs.read(large, "large", limit=3) == b"xxx"
        assert blobs.read(small, "small") == b"one\ntwo\n"


def test_a_missing_blob_is_named(repo):
    repo.write("lost.md", "Gone.")
    repo.commit()
    blob = repo.git("rev-parse", "HEAD:lost.md")
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    with pytest.raises(RepositoryError, match=r"content of lost\.md"):
        read_commit(repo.root, "HEAD", ["lost.md"])
