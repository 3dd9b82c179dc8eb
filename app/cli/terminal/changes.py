"""How a change looks on a terminal: a diff of what an agent reads, and a line or two for the bookkeeping."""

from collections import Counter
from dataclasses import replace

from skillbank.api.shapes import Json, lessons_json
from skillbank.bank.history import events_added
from skillbank.bank.ledger_changes import evidence_among
from skillbank.bank.origins import ORIGINS_FOLDER
from skillbank.cli.terminal.lessons import source_words
from skillbank.cli.terminal.screen import Screen
from skillbank.core.change import Change
from skillbank.core.evidence import Evidence
from skillbank.core.files import File, Mode
from skillbank.core.schemas import schema_text
from skillbank.core.text import plural

_AROUND, _WHOLE_FILE = 3, 100_000


def show_change(screen: Screen, change: Change, *, compiled: bool = False) -> None:
    """A `compiled` one leads with its lessons, and shows only the lines around them."""
    moves = _moves(change)
    if compiled:
        _show_learned(screen, change)
    if change.skill_file not in moves:
        screen.diff(change.diff(change.skill_file, context=_AROUND if compiled else _WHOLE_FILE))
    evidence = {path: record for path, record in change.new_evidence.items() if path not in moves.values()}
    events = {event.path: event for event in events_added(change.before, change.after)}
    admissions = (p for p in change.paths if p.startswith(ORIGINS_FOLDER) and not change.folders)
    told = {change.skill_file, *evidence, *events, *moves, *moves.values(), *admissions}
    deleted = []
    for path in (path for path in change.paths if path not in told):
        file = change.after.get(path) or change.before[path]
        if file.mode == Mode.LINK:
            link = f"Links {path} to {file.data.decode(errors='replace')}"
            screen.line((link if path in change.after else f"Removes the link {path}", "bold"))
        elif path not in change.after and (records := evidence_among({path: file})):
            deleted += records
        elif file != File(schema_text("evidence").encode()) and not _is_restamped(change, path):
            screen.diff(change.diff(path))
    for (origin, place), count in Counter((_folder(old), _folder(new)) for old, new in moves.items()).items():
        screen.line((f"Moves {plural(count, 'file')} from {origin} to {place}", "bold"))
    heading = f"Evidence to be stored with {change.name}, for all who can read this repository:"
    _show_evidence(screen, heading, [] if compiled else list(evidence.values()))
    for task in dict.fromkeys(record.task for record in evidence.values() if compiled and record.task):
        screen.line((f'Your request is stored too, to test the skill with: "{task}"', "dim"))
    _show_evidence(screen, "Evidence to be deleted:", deleted)
    for event in events.values():
        screen.line(("For the ledger: ", "bold"), describe_event(event._asdict()))


def describe_event(event: Json) -> str:
    details = {"rating": " {}", "into": " into {}", "delta": " (utility {:+.2f})", "note": ": {}"}
    told = "".join(form.format(event[key]) for key, form in details.items() if event.get(key) not in (None, ""))
    what = {"forgotten": "had a rule forgotten", "reverted": "had a change reverted"}.get(event["kind"], event["kind"])
    return f"{event['skill']} {what}{told}"


def _moves(change: Change) -> dict[str, str]:
    """Where the files go that only pass, unchanged, from one skill's folder to another."""
    paths = change.paths
    arrived = {(p.removeprefix(_folder(p)), change.after[p]): p for p in paths if p not in change.before}
    left = {p: (p.removeprefix(_folder(p)), change.before[p]) for p in paths if p not in change.after}
    return {path: arrived[key] for path, key in left.items() if key in arrived}


def _is_restamped(change: Change, path: str) -> bool:
    """Whether a record only notes the skill's new description."""
    sides = (evidence_among({path: files[path]}) for files in (change.before, change.after) if path in files)
    records = [replace(record, description_digest=None) for side in sides for record in side]
    return len(records) == 2 and records[0] == records[1]


def _folder(path: str) -> str:
    return "/".join(path.split("/")[:3])


def _show_learned(screen: Screen, change: Change) -> None:
    if lessons := lessons_json(change):
        screen.line((f"Learned for {change.name}", "bold"), (" (quotes are stored with the skill)", "dim"))
    for lesson in lessons:
        first, *others = (
            f"{source_words(source['quote'], source.get('ran'))} (turn {source['turn']})"
            for source in lesson["sources"]
        )
        screen.line((f"  {lesson['effect']:<8}", "green"), lesson["text"], (f"  {first}", "dim"))
        for quote in others:
            screen.line((f"{'':<10}{quote}", "dim"))
    screen.line()


def _show_evidence(screen: Screen, heading: str, records: list[Evidence]) -> None:
    if records:
        screen.line((heading, "bold"))
    for record in records:
        screen.line(f"  {record.text}")
        for source in record.sources:
            screen.line((f"    turn {source.turn}: {source_words(source.quote, source.ran)}", "dim"))
        if record.task:
            screen.line((f'    task: "{record.task}"', "dim"))
