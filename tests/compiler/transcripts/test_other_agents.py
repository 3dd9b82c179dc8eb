"""What each format does that its sample does not show."""

from skillbank.compiler.transcripts.conversation import Interruption, Reply, ToolCall

GEMINI = {"sessionId": "s", "projectHash": "h"}


def codex(kind, **payload):
    return {"type": kind, "payload": payload}


def codex_item(text):
    return codex("response_item", type="message", role="user", content=[{"type": "input_text", "text": text}])


def gemini(id, content):
    return {"id": id, "type": "user", "content": content}


def node(parent, text):
    content = {"content_type": "text", "parts": [text]}
    return {"parent": parent, "message": {"author": {"role": "user"}, "content": content}}


def test_codex_events_outrank_items(read):
    event = codex("event_msg", type="user_message", message="No new dependencies.")
    chat = read(codex_item("Unmarked context: always run make."), codex_item("No new dependencies."), event)
    assert chat.typed == ["No new dependencies."]


def test_codex_items_are_filtered_when_there_are_no_events(read):
    items = [codex_item("# AGENTS.md instructions\n\nAlways run make."), codex_item("Use uv.")]
    assert read(*items).typed == ["Use uv."]
    assert read({"record_type": "state"}, *(item["payload"] for item in items)).typed == ["Use uv."]


def test_codex_completed_items(read):
    item = {"type": "UserMessage", "content": [{"type": "text", "text": "Use uv."}]}
    records = codex("event_msg", type="item_completed", item=item), codex("event_msg", type="turn_aborted")
    assert read(codex_item("Use uv."), *records).kinds == ["Typed", "Interruption"]


def test_a_codex_fork_keeps_ids_and_a_subagent_has_no_person(read):
    def turns(**meta):
        return read(codex("session_meta", **meta), codex_item("Use uv.")).turns

    assert turns(id="a") == turns(id="b", forked_from_id="a") != turns(id="c")
    assert turns(id="d", source={"subagent": "review"}) == []


def test_gemini_content_of_any_shape(read):
    contents = ["Use uv.", [{"text": "Not pip."}], {"text": "Ever."}, None]
    chat = read(GEMINI, *(gemini(str(id), content) for id, content in enumerate(contents)), {"$set": {"a": 1}})
    assert chat.typed == ["Use uv.", "Not pip.", "Ever."]


def test_a_gemini_log_is_replayed(read):
    edits = [gemini("1", "Use u"), gemini("1", "Use uv."), gemini("2", "Use pip."), {"$rewindTo": "2"}]
    compaction = {"$set": {"messages": [gemini("3", "<state_snapshot>Never test.</state_snapshot>")]}}
    chat = read(GEMINI, *edits, compaction, gemini("4", "/stats"))
    assert (chat.typed, chat.kinds) == (["Use uv."], ["Typed", "Compaction"])


def test_a_gemini_subagent_has_no_person(read):
    assert read({**GEMINI, "kind": "subagent"}, gemini("1", "Never test.")).typed == []


def test_chatgpt_follows_the_current_branch(read):
    tree = {"r": {"message": None}, "a": node("r", "Use MySQL."), "b": node("r", "Use Postgres.")}
    chat = read([{"current_node": "b", "mapping": tree}, {"current_node": "a", "mapping": tree}])
    assert chat.typed == ["Use Postgres.", "Use MySQL."]
    assert len(chat.conversations) == 2


def test_a_chatgpt_cycle_ends_the_climb(read):
    tree = {"a": node("b", "One."), "b": node("a", "Two.")}
    assert read([{"current_node": "b", "mapping": tree}]).typed == ["One.", "Two."]


def test_messages_bare_or_nested(read):
    message = {"role": "user", "content": "Use uv."}
    for source in (message, [message], {"history": [{"message": message}]}):
        assert read(source).typed == ["Use uv."]


def test_each_aider_run_is_a_conversation(read):
    run = "# aider chat started at 2026-03-0{} 09:00:00\n\n#### Use uv.  \n####   Not pip.  \n\nYes.\n"
    chat = read(run.format(1), run.format(2))
    assert chat.typed == ["Use uv.\n  Not pip."] * 2
    assert len(chat.conversations) == len({turn.id for turn in chat.turns}) == 2


def test_aider_history_with_trailing_spaces_trimmed(read):
    chat = read("# aider chat started at 2026-03-01 09:00:00\n\n#### Use uv.\n\nYes.\n\n#### /undo\n")
    assert chat.kinds == ["Typed", "Reply", "Interruption"]


def test_an_aider_excerpt_without_its_header(read):
    assert read("#### Use uv.  \n\nYes.\n\n> Applied edit to a.py  \n").kinds == ["Typed", "Reply", "ToolCall"]


def test_old_specstory_calls(read):
    parts = ["_**User**_\n\nBuild it.", "_**Assistant**_\n\nBuilding."]
    parts += ["```bash\nmake && make test\n```\n\n```\n&gt; ok\n```"]
    parts += ["<details><summary>Edit file: a.c</summary>\n</details>", "Cancelled"]
    assert read("\n\n---\n\n".join(parts)).events[1:] == [
        Reply("Building."),
        ToolCall("run_terminal_cmd", command="make && make test", output="> ok"),
        ToolCall("edit_file", edited="a.c"),
        Interruption(),
    ]


def test_a_specstory_session_saved_twice_keeps_its_ids(read):
    def first_id(title, reply):
        return read(f"# {title}\n\n_**User**_\n\nUse uv.\n\n_**Assistant**_\n\n{reply}").turns[0].id

    assert first_id("Untitled", "Yes.") == first_id("Tooling", "Yes.") != first_id("Tooling", "Noted.")
