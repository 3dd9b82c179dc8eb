import pytest
from fake_servers import INPUT_TOKENS, OUTPUT_TOKENS, FakeOllama

from skillbank.core.errors import ToolError
from skillbank.models.choice import ModelChoice, open_model
from skillbank.models.endpoint import find_endpoint
from skillbank.models.model import Completion
from skillbank.models.ollama import is_ollama

TOO_LONG = FakeOllama.error(400, "", "the input length exceeds the context length")
CUT_OFF = FakeOllama.answer('{"les', "length")


def ask(server, prompt="Hello", schema=None):
    return open_model(ModelChoice("openai", "granite4", server.url)).complete(prompt, schema)


def contexts(server):
    return [request.body["options"]["num_ctx"] for request in server.requests]


def test_ollama_is_asked_by_its_own_api_to_cut_nothing(monkeypatch):
    monkeypatch.setenv("SMB_API_KEY", "plain-words-as-a-key")
    with FakeOllama("{}", key="plain-words-as-a-key") as server:
        assert ask(server, schema={"type": "object"}) == Completion("{}", INPUT_TOKENS, OUTPUT_TOKENS)
    wanted = {"model": "granite4", "format": {"type": "object"}, "truncate": False, "shift": False}
    assert wanted.items() <= server.requests[0].body.items()


def test_the_context_grows_with_the_prompt_in_steps():
    with FakeOllama("{}") as server:
        for prompt in ("Hello", "word " * 3000, "word " * 20_000, "测试" * 16_000):
            ask(server, prompt)
    assert contexts(server) == [16_384, 16_384, 40_960, 40_960]


@pytest.mark.parametrize("first", [TOO_LONG, CUT_OFF])
def test_a_context_that_was_too_small_is_doubled(first):
    with FakeOllama(first, "{}") as server:
        assert ask(server).text == "{}"
    assert contexts(server) == [16_384, 32_768]


@pytest.mark.parametrize("reply", [TOO_LONG, CUT_OFF, FakeOllama.answer("{}", prompt_tokens=2048)])
def test_a_model_that_cannot_hold_the_prompt_is_refused(reply):
    with FakeOllama(reply) as server, pytest.raises(ToolError, match="larger context"):
        ask(server, "提交之前先运行测试。" * 1000)
    assert len(server.requests) == 2


def test_another_failure_is_not_tried_again():
    missing = FakeOllama.error(404, "", "model 'granite4' not found")
    with FakeOllama(missing) as server, pytest.raises(ToolError, match=r"not found\). Check --model"):
        ask(server)
    assert len(server.requests) == 1


@pytest.mark.parametrize("url", [None, "https://gateway.example", "localhost:8080/gateway/v1"])
def test_other_addresses_are_not_asked_what_they_are(monkeypatch, url):
    monkeypatch.setattr("skillbank.models.ollama.open_client", lambda *_: pytest.fail("It was asked."))
    assert not is_ollama(find_endpoint("openai", url))
