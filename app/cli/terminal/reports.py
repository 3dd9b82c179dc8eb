"""How the answers of `why`, `log`, `audit` and `eval --routing` look on a terminal."""

from collections.abc import Sequence

from skillbank.api.shapes import Json
from skillbank.cli.terminal.changes import describe_event
from skillbank.cli.terminal.lessons import source_words
from skillbank.cli.terminal.screen import Screen, warn
from skillbank.core.text import one_line, plural, shorten

_LISTED = 12
_STATUS = {"archived": "Archived: no agent loads it.", "deleted": "No longer in the skill: only its evidence is left."}


def show_why(screen: Screen, answer: Json) -> None:
    no_commit = "Its commit is not in this clone." if "missing_history" in answer else "Not committed yet."
    for number, rule in enumerate(answer["rules"]):
        if number:
            screen.line()
        screen.line((rule["text"], "bold"))
        bank = f" ({rule['bank']} bank)" * (rule["bank"] != "project")
        line = f":{rule['line']}" if rule["line"] else ""
        screen.line((f"  {rule['file']}{line}{bank}", "dim"))
        if rule["status"] != "active":
            screen.line((f"  {_STATUS.get(rule['status']) or 'Replaced by: ' + rule['replaced_by']}", "yellow"))
        for index, record in enumerate(rule["evidence"]):
            _show_record(screen, record, "Confirmed" if index else "Learned", rule["text"], no_commit)
        if not rule["evidence"]:
            screen.line(f"  Written by hand, so it has no evidence. {_commit(rule['commit']) or no_commit}")
    if answer["more"]:
        screen.line(f"\n{answer['more']:,} more match. Give more of the text, or --name NAME.")
    if not answer["rules"]:
        screen.line("No rule matches. `smb log` also shows those that were forgotten or reverted.")
    warn_of_missing_history(answer)


def show_log(screen: Screen, answer: Json, name: str | None) -> None:
    if "utility" in answer:
        screen.line((f"{name}", "bold"), f" has utility {answer['utility']:.2f}.\n")
    for commit in answer["commits"]:
        screen.line((commit["hash"][:7], "yellow"), f" {commit['subject']}", (f"  {_signed(commit)}", "dim"))
        for event in commit["events"]:
            screen.line(f"    {describe_event(event)}")
        for skill in commit["skills"]:
            if len(commit["skills"]) > 1:
                screen.line((f"    {skill['name']}", "bold"))
            _show_lessons(screen, skill)
        if commit["more"]:
            screen.line((f"    and {plural(commit['more'], 'more skill')}: name one to see it", "dim"))
    if not (warn_of_missing_history(answer) or answer["commits"]):
        screen.line("Nothing has been committed yet.")


def warn_of_missing_history(answer: Json) -> bool:
    if is_missing := "missing_history" in answer:
        warn(answer["missing_history"])
    return is_missing


def show_audit(screen: Screen, rules: Sequence[Json]) -> None:
    for rule in (rule for rule in rules if rule["again"] or rule["missing"]):
        screen.line((f"{rule['skill']}: ", "bold"), rule["text"])
        for source in rule["again"]:
            screen.line(("  Said again: ", "yellow"), _quote(source), (" (assessed)" * source["assessed"], "dim"))
        for name in rule["missing"]:
            screen.line(("  Missing: ", "red"), name)
    again, missing = (sum(bool(rule[key]) for rule in rules) for key in ("again", "missing"))
    screen.line(f"{plural(len(rules), 'rule')}: {again:,} said again, {missing:,} naming something that is missing.")


def show_routing(screen: Screen, results: Sequence[Json]) -> None:
    for result in results:
        for miss in result["missed"]:
            screen.line((result["name"], "bold"), f' is not found by "{shorten(one_line(miss["prompt"]), 200)}"')
            screen.line((f"  Found instead: {', '.join(miss['found']) or 'nothing'}", "dim"))
            remedy = f"Name such tasks in its description (`smb edit {result['name']}`), or run `smb sync`."
            screen.line((f"  {'The agent has the rule anyway, in AGENTS.md.' if miss['in_block'] else remedy}", "dim"))
    prompts, missed = sum(result["prompts"] for result in results), sum(len(result["missed"]) for result in results)
    if prompts:
        screen.line(f"{prompts - missed:,} of {plural(prompts, 'prompt')} found their skill.")
    if untried := [result["name"] for result in results if not result["prompts"]]:
        screen.line(f"There are no prompts for {plural(len(untried), 'skill')}: {shorten(', '.join(untried), 200)}")
        screen.line(("  A prompt is a task on which the agent was corrected, or a case in evals/evals.json.", "dim"))
    elif not results:
        screen.line("There are no skills, so nothing was measured.")


def _show_record(screen: Screen, record: Json, verb: str, text: str, no_commit: str) -> None:
    triggers = ", ".join(record["triggers"]) or "none"
    screen.line(f"  {verb} {record['date']}. Trigger: {triggers}. Drafter: {record['drafter']}.")
    for source in record["sources"]:
        screen.line((f"    {_quote(source)}", "cyan"))
    details = {"Worded": record["text"] != text and record["text"], "Because": record["reason"]}
    for label, value in {**details, "Replaced": record["supersedes"]}.items():
        if value:
            screen.line(f"    {label}: {value}")
    screen.line(f"    {_commit(record['commit']) or no_commit}")


def _show_lessons(screen: Screen, skill: Json) -> None:
    if "withheld" in skill:
        screen.line((f"    Withheld: {skill['withheld']}.", "dim"))
        return
    lines = [
        *((f"+ {text}", "green") for text in skill["added"]),
        *((f"~ {old} -> {new}", "yellow") for old, new in skill["replaced"]),
        *((f"- {text}", "red") for text in skill["removed"]),
        *((f"= {text} (more evidence)", "") for text in skill["confirmed"]),
    ]
    for text, style in lines[:_LISTED] or [("No rule changed.", "dim")]:
        screen.line((f"    {shorten(text, 240)}", style))
    if len(lines) > _LISTED:
        screen.line((f"    and {len(lines) - _LISTED:,} more", "dim"))


def _quote(source: Json) -> str:
    words = source_words(source["quote"], source.get("ran"))
    when = f", {source['said'][:16].replace('T', ' ')}" if source["said"] else ""
    return f"{words} (turn {source['turn']}{when})"


def _commit(commit: Json | None) -> str:
    return f"Commit {commit['hash'][:7]}, {_signed(commit)}." if commit else ""


def _signed(commit: Json) -> str:
    return f"{commit['author']}, {commit['time'][:10]}"
