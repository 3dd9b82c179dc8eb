import json
import socket
import time
from email.utils import formatdate

import pytest
from fake_servers import INPUT_TOKENS, OUTPUT_TOKENS, FakeAnthropic, FakeOpenAI, Reply

from skillbank.core.errors import ToolError
from skillbank.core.schemas import schema_text
from skillbank.models.anthropic import AnthropicModel
from skillbank.models.endpoint import find_endpoint
from skillbank.models.model import Completion
from skillbank.models.openai import OpenAIModel
from skillbank.models.replies import MAX_REPLY_BYTES

ANSWER_SCHEMA = json.loads(schema_text("answer"))
KEY = "plain-words-as-a-key"


@pytest.fixture(params=[FakeAnthropic, FakeOpenAI])
def api(request):
    return request.param


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("skillbank.models.http.sleep", taken.append)
    return taken


@pytest.fixture
def keys(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def client(api, url, timeout=30):
    name, model = ("anthropic", AnthropicModel) if api is FakeAnthropic else ("openai", OpenAIModel)
    return model(find_endpoint(name, url), None, timeout)


def failure(api, *replies, key=None, timeout=30, prompt="Hello"):
    with api(*replies, key=key) as server, pytest.raises(ToolError) as caught:
        client(api, server.url, timeout).complete(prompt)
    return str(caught.value)


def test_answer_and_tokens_come_back_from_one_valid_request(api, keys):
    with api("答え", key=KEY) as server:
        answer = client(api, server.url).complete("Grüße \ud800", ANSWER_SCHEMA)
    assert answer == Completion("答え", INPUT_TOKENS, OUTPUT_TOKENS)
    assert server.prompts == ["Grüße ?"]


def test_openai_gets_the_whole_schema():
    with FakeOpenAI("{}") as server:
        client(FakeOpenAI, server.url).complete("Hello", ANSWER_SCHEMA)
    assert server.requests[0].body["response_format"]["json_schema"]["schema"] == ANSWER_SCHEMA


def test_anthropic_is_told_the_limits_that_it_cannot_enforce():
    schema = {"type": "object", "properties": {"maxLength": {"type": "string", "description": "A.", "maxLength": 9}}}
    with FakeAnthropic("{}") as server:
        client(FakeAnthropic, server.url).complete("Hello", schema)
    assert server.requests[0].body["output_config"]["format"]["schema"] == {
        "type": "object",
        "properties": {"maxLength": {"type": "string", "description": "A. (maxLength: 9)"}},
        "additionalProperties": False,
    }


def test_a_model_that_takes_no_schema_is_asked_without(api):
    with api(api.error(400, "invalid_request_error", "json_schema is not supported"), "{}") as server:
        assert client(api, server.url).complete("Hello", ANSWER_SCHEMA).text == "{}"
    assert ["json_schema" in json.dumps(request.body) for request in server.requests] == [True, False]


def test_tokens_are_estimated_when_none_are_reported(api):
    reply = api.answer("12345678")
    del reply.body["usage"]
    with api(reply) as server:
        assert client(api, server.url).complete("1234") == Completion("12345678", 1, 2, estimated=True)


def test_a_server_of_your_own_needs_no_key(api):
    with api("Hi") as server:
        client(api, server.url).complete("Hello")
    assert not {"authorization", "x-api-key"} & set(server.requests[0].headers)


def test_a_missing_key_names_its_variable(api):
    assert "_API_KEY" in failure(api, "Hi", key=KEY).partition("wants a key. Set ")[2]


def test_a_wrong_key_is_not_shown(api, keys):
    message = failure(api, "Hi", key="another")
    assert "rejected the key in" in message
    assert KEY not in message


@pytest.mark.parametrize("status", [400, 403, 429, 500])
def test_a_server_message_loses_keys_and_escapes(api, keys, status):
    message = failure(api, api.error(status, "error", f"\x1b[2Jbad {KEY} " + "on " * 999))
    assert "bad [" in message
    assert KEY not in message
    assert "\x1b" not in message
    assert len(message) < 500


def test_loopback_goes_through_no_proxy(api, monkeypatch):
    with api("proxied") as proxy, api("direct") as server:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert client(api, server.url).complete("Hello").text == "direct"
    assert proxy.requests == []


def test_a_redirect_is_not_followed(api):
    with api("Hi") as elsewhere:
        message = failure(api, Reply(b"", 307, {"location": elsewhere.url}))
    assert "Redirects are not followed" in message
    assert elsewhere.requests == []


@pytest.mark.parametrize(("retry_after", "pause"), [("7", 7), ("0.5", 0.5), ("0", 0), ("soon", 1), ("nan", 1)])
def test_a_rate_limit_is_waited_out(api, pauses, retry_after, pause):
    with api(api.error(429, "rate_limit_error", "Slow down", {"retry-after": retry_after}), "Hi") as server:
        assert client(api, server.url).complete("Hello").text == "Hi"
    assert pauses == [pause]


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_wait_is_left_to_the_person(api, pauses, as_date):
    wait = formatdate(time.time() + 3600, usegmt=True) if as_date else "3599"
    assert "Try again in 3" in failure(api, api.error(429, "rate_limit_error", "Slow down", {"retry-after": wait}))
    assert pauses == []


@pytest.mark.parametrize(("status", "words"), [(429, "limiting your rate"), (529, "overloaded"), (503, "overloaded")])
def test_retries_are_bounded(api, pauses, status, words):
    assert words in failure(api, api.error(status, "error", "Busy"))
    assert pauses == [1, 4]


@pytest.mark.parametrize(
    ("status", "kind", "said", "words"),
    [
        (400, "invalid_request_error", "prompt is too long: 250000 tokens > 200000 maximum", "larger context"),
        (400, "invalid_request_error", "This model's maximum context length is 8192 tokens.", "larger context"),
        (400, "exceed_context_size_error", "request exceeds the available context size", "larger context"),
        (413, "request_too_large", "Too large", "larger context"),
        (429, "insufficient_quota", "You exceeded your current quota", "out of credit"),
        (402, "billing_error", "Payment is due", "out of credit"),
        (404, "not_found_error", "model 'x' not found", "(model 'x' not found). Check --model"),
        (200, "error", "Upstream died", "failing (Upstream died)"),
    ],
)
def test_a_lasting_failure_is_named_at_once(api, pauses, status, kind, said, words):
    assert words in failure(api, api.error(status, kind, said))
    assert pauses == []


@pytest.mark.parametrize(
    ("api", "reply", "words"),
    [
        (FakeAnthropic, FakeAnthropic.answer('{"les', "max_tokens"), "cut its reply off"),
        (FakeAnthropic, FakeAnthropic.answer('{"les', "model_context_window_exceeded"), "cut its reply off"),
        (FakeAnthropic, FakeAnthropic.answer("", "refusal"), "refused"),
        (FakeAnthropic, FakeAnthropic.answer("[]", "schema_enforcement_failed"), "format"),
        (FakeAnthropic, FakeAnthropic.answer(" "), "empty"),
        (FakeOpenAI, FakeOpenAI.answer('{"les', "length"), "cut its reply off"),
        (FakeOpenAI, FakeOpenAI.answer(None, refusal="I cannot"), "refused to answer (I cannot)"),
        (FakeOpenAI, FakeOpenAI.answer(None, "content_filter"), "refused"),
        (FakeOpenAI, FakeOpenAI.answer(None), "empty"),
    ],
)
def test_an_unfinished_reply_is_no_answer(api, reply, words):
    assert words in failure(api, reply)


@pytest.mark.parametrize("sentence", ["Run the tests first. ", "提交之前先运行测试。", "まずテストを実行する。"])
def test_a_prompt_that_the_server_silently_shortened_is_no_answer(sentence):
    reply = FakeOpenAI.answer("{}", prompt_tokens=2050)
    assert "read only 2,050 tokens" in failure(FakeOpenAI, reply, prompt=sentence * 700)


def test_a_tokenizer_that_is_good_at_japanese_is_not_taken_for_a_cut():
    with FakeOpenAI(FakeOpenAI.answer("{}", prompt_tokens=4000)) as server:
        assert client(FakeOpenAI, server.url).complete("まずテストを実行する。" * 1000).text == "{}"


@pytest.mark.parametrize(
    "body",
    [
        b"<html>Sign in</html>",
        b"",
        b"\xff",
        b"[" * 99_999,
        [],
        {},
        {"choices": [], "content": [1]},
        FakeOpenAI.answer(7).body,
    ],
    ids=lambda body: repr(body)[:20],
)
def test_a_reply_that_is_not_the_api(api, body):
    assert "did not reply with this API's JSON" in failure(api, Reply(body))


def test_an_oversized_reply(api):
    assert "more than 8 MB" in failure(api, Reply(b" " * (MAX_REPLY_BYTES + 1)))


@pytest.mark.parametrize("stall", ["silent", "trickle"])
def test_a_timeout_names_the_setting(api, stall):
    assert "raise `timeout`" in failure(api, Reply({}, stall=stall), timeout=0.2)


def test_a_server_that_hangs_up(api):
    assert "broke off" in failure(api, Reply({}, stall="hang-up"))


def test_a_server_that_is_not_there(api):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(ToolError, match=r"cannot be reached.*Start the server"):
            client(api, f"127.0.0.1:{reserved.getsockname()[1]}").complete("Hello")
