"""The sets of `evals/meaning`, which shaped nothing, must not get worse."""

from skillbank.compiler.compare.withdrawal import withdraws
from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.compiler.transcripts.conversation import Conversation, Reply, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.core.rule_key import rule_key
from skillbank.core.settings import TriggerSettings
from support import PROJECT


def rows(name):
    lines = (PROJECT / f"evals/meaning/{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t")[1:] for line in lines]


def is_sure(message):
    events = (Typed("Add a CSV export button to the orders page."), Reply("Done."), Typed(message), Reply("Done."))
    dialogues = to_dialogues([Transcript("chat", (Conversation("plain", events),))])
    return bool(LocalDrafter(TriggerSettings()).draft(dialogues, {}).lessons)


def test_no_compatible_rule_is_withdrawn_or_absorbed():
    assert not [(old, new) for old, new in rows("compatible") if withdraws(new, old) or rule_key(new) == rule_key(old)]


def test_plain_withdrawals_are_found():
    assert sum(withdraws(new, old) for old, new in rows("withdrawn")) >= 25


def test_few_complaints_and_one_offs_are_sure_and_most_rules_are():
    assert sum(is_sure(message) for (message,) in rows("not-rules")) <= 9
    assert sum(is_sure(message) for (message,) in rows("rules")) >= 64
