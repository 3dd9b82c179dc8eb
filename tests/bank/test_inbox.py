from skillbank.bank.inbox import Inbox, Noted, Unreadable
from skillbank.bank.inbox_files import put


def test_a_field_of_a_later_version_is_ignored(repo):
    id_ = put(repo.root, "conversation", path="a.jsonl", later=1)
    assert Inbox(repo.root).entries() == [Noted(id_, "a.jsonl")]


def test_a_damaged_change_is_unreadable(repo):
    id_ = put(repo.root, "change", origin="mcp", change={"before": []})
    assert Inbox(repo.root).entries() == [Unreadable(id_)]
