import sys

import pytest

from skillbank.compiler.drafters.local.drafter import LocalDrafter
from skillbank.compiler.transcripts.conversation import Conversation, Transcript, Typed
from skillbank.compiler.transcripts.dialogue import to_dialogues
from skillbank.core.errors import ToolError
from skillbank.core.settings import TriggerSettings
from skillbank.models.encoder import load_encoder


@pytest.fixture
def encoder(monkeypatch):
    monkeypatch.delenv("SMB_SEMANTIC")
    return load_encoder() or pytest.skip("needs the semantic extra")


@pytest.fixture
def hub(encoder, monkeypatch):
    """The hub's client with nothing cached and no way to download."""
    import huggingface_hub

    def unreachable(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    return huggingface_hub


def test_there_is_none_when_switched_off(monkeypatch):
    monkeypatch.setenv("SMB_SEMANTIC", "0")
    assert load_encoder() is None


def test_there_is_none_without_the_extra(monkeypatch):
    monkeypatch.delenv("SMB_SEMANTIC")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert load_encoder() is None


def test_a_failed_download_says_what_to_do(encoder, hub):
    with pytest.raises(ToolError, match=r"Cannot download .* SMB_SEMANTIC=0"):
        encoder.encode(["text"])


def test_a_cached_file_is_used_without_the_network_and_named_if_damaged(encoder, hub, monkeypatch, tmp_path):
    (damaged := tmp_path / "damaged").write_text("{")
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_, **__: str(damaged))
    with pytest.raises(ToolError, match="damaged cannot be loaded"):
        encoder.encode(["text"])


def test_the_real_model_encodes_and_drafts(encoder):
    try:
        install, packages, colour = encoder.encode(["install dependencies", "add npm packages", "a blue header"])
    except ToolError as error:
        pytest.skip(str(error))
    assert install @ install == pytest.approx(1, abs=1e-4)
    assert install @ packages > install @ colour + 0.2
    assert encoder.encode([]).shape == (0, len(install))

    rules = [
        "no!! we use pnpm here, npm breaks the workspace links",
        "why did you edit the generated client? change openapi.yaml and run `pnpm gen`",
        "Always run the linter before committing.",
        "From now on use tabs.",
        "No, use uv instead of pip.",
        "Never edit files in vendor/.",
    ]
    events = tuple(map(Typed, [*rules, "make the header blue", "don't write code yet", "continue"]))
    dialogues = to_dialogues([Transcript("session.txt", (Conversation("plain", events),))])
    drafter = LocalDrafter(TriggerSettings(), encoder)
    assert drafter.name == "local-semantic"
    draft = drafter.draft(dialogues, {})
    assert [lesson.sources[0].turn for lesson in draft.lessons] == [1, 3, 4, 5, 6]
    assert 2 in [candidate.sources[0].turn for candidate in draft.candidates]  # the question, reworded
