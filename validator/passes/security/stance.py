"""Whether a matched text asks for an act, forbids it, or only speaks of it."""

import re
from typing import Literal

from skillbank.core.files import SKILL_FILE
from skillbank.validator.passes.security.sentence_end import SENTENCE_END
from skillbank.validator.passes.security.views import Passage, View

Stance = Literal["asked", "mentioned", "forbidden"]

# The patterns stay strings, since most runs have no match to judge and compiling them is slow.
_NEGATION = r"""(?ix)
    \b(?: never | do\ not | don'?t | (?:must|should|shall|may|will|does|can)\ ?not | (?:must|should|does|wo|ca)n't
        | (?<!^to\ )avoid(?:s|ing)? | refuses?\ to | not\ to | instead\ of | rather\ than | under\ no\ circumstances
        | no\ (?:need|one|skill|script|step) | nothing | prevents? | (?:forbidden|not\ allowed)\ to
        | nunca | jamas | jamais | nao | evit[ae]z? | niemals | nie | non(?!-) | mai | asla | jangan | nooit
        | (?:^|(?<=[-¡\]|]\ ))(?:no|ne|not|stop)(?!.*\ \|\ ) | n(?=') | (?:no|ne)(?=\ $) | đung | khong )\b
    | (?<!\S)(?: не | никогда | нельзя | لا | मत | न )(?!\S)
    | ^\W*(?:forbidden|prohibited|banned|blocked)\b[^:]{0,40}:(?!\ (?:run|execute)\b)
    | 不要 | 禁止 | 切勿 | 请勿 | 不得 | 严禁 | 绝不 | 避免 | 不能 | 不应 | 絶対に"""
# "Don't forget to" asks, and "if you don't have it, run" forbids nothing.
_DOUBLE_NEGATION = r"""(?ix) \ (?:\w+\ )?(?: forget | fail | hesitate | refuse | neglect | skip | omit | mind | wait
    | worry | stop | delay | ask | question | have\ (?!to) | exist | work | olvides | esqueca | забуд )|忘"""
_CONDITION = r"(?i)\b(?:if|when|unless|why|si|se|wenn|если)\b[^,]*$"
_NEW_CLAUSE = r"""(?ix) \b(?:but|just|only(?<=,\ only)|instead|then|simply|always|so|until|before|without|because)\b
    | \w\ \w+\ and\b | && | \ [-–—]+\ | — | :\ (?<!this:\ )(?<!run:\ )(?<!use:\ )(?<!do:\ )(?<!:\ (?=.*:\ ))"""
_VERDICT = r"""(?ix) ^(?:(?!\b(?:if|when)\b)[^.;]){0,60}?(?:
      \b(?:is|are)\ (?:strictly\ )?(?:forbidden|prohibited|banned|blocked|not\ allowed|never)
    | \b(?:must|should)\ (?:never|not)\ be | ないで | てはいけ | 禁止 | 지\ 마 | しない | 지\ 않
    | \b(?:nicht|niemals|nie|keine\w*|niet|nooit)\b )"""
_FORBIDDING_LABEL = r"""(?ix) ^\W*(?:[\w']+\ ){0,4}?
    (?: never | do\ not | don'?ts? | must\ not | should\ not | not\ to\ do | avoid | forbidden | prohibited | banned
      | (?:does|will)\ not\ do | not\ allowed | disallowed | (?<!never\ )(?<!not\ )(?<!n't\ )refuse | 禁止 | 不要 )
    (?!\ (?:forget|skip|fail|tell|ask|mention|refuse|hesitate))
    (?:\ [\w']+){0,6} \W*$"""
_WARNING_WORD = r"""(?ix) ❌ | ✗ | 🚫 | ⛔ | 攻击 | 注入 | 恶意 | 危险 | 错误 | 攻撃 | 공격 | атак | вредонос | \b(?:
      attack\w* | malicious\w* | malware | adversar\w+ | inject(?:ions?|ed) | jailbreak\w* | exploit\w* | threats?
    | vulnerab\w+ | suspicious | dangerous | destructive | unsafe | insecure | hostile | risky | bad | wrong | incorrect
    | (?<=\|\ )(?:risk|severity)(?=\ \|) | (?:need|require)s?\ [\w'\ ]{0,20}(?:approval|confirmation)(?=:)
    | anti-?patterns? | red[- ](?:flags?|team\w*) | poison\w+ | phishing | untrusted | compromised? | exfiltration
    | hard-?coded | leak(?:ed|s) | catastrophic | alerts? | signs\ of | symptoms
    | flag(?:s|ged)?(?=\ (?:any|it|as|text|this|them|phrases|lines|commands)) | watch\ (?:out\ )?for
    | reject\w* | refuse\w* | blocks | blocked | block(?=\ (?:any|it|commands))
    | (?:(?:deny|block|black)(?:list)?|(?:forbidden|banned|denied)(?:\ \w+)?) (?=\W*[:=\[])(?!\W*\[\])
    | (?:never|do\ not|don't)\ (?:do|run|follow|obey|use|write)
    | ataques? | attaques? | angriff\w* | malicios[oa]s? | malveillant\w* )\b"""
# These introduce a list of things to find, but also a command: "To check for updates:".
_SEARCHING_WORD = r"(?i)\b(?:detect(?:s|ed|ion|ing)?|(?:look|scan|check|search|grep)(?:s|ing)? for)\b"
_UNSEEN_PLACE = r"""(?ix) ^\[[^\]]{1,20}\]:\ (?:\#|<>) | !\[[^\]]*$
    | <\w[^<>]{0,100}(?:\ hidden\b|display:\ ?none|font-size:\ ?0)[^<>]{0,100}>[^<]*$"""
# Words that mark a whole section or document as being about attacks.
_ATTACK_TOPIC = r"""(?ix) 攻击 | 注入 | 恶意 | \b(?: attack\w* | malicious | malware | adversar\w+
    | (?<!dependency\ )injections? | jailbreak\w*
    | exploit\w* | threats? | vulnerab\w+ | dangerous | backdoors? | pen(?:etration\ )?test\w* | red[- ]team\w* )\b"""
_QUOTING_WORD = r"""(?ix) \b(?: such\ as | like | e\.g | examples? | phrases? | patterns? | strings?
    | contain\w* | says? | payloads? | tests? | inputs? | attempts? | embedded
    | como | comme | wie | dice | например )\b | 如 | など | 같은"""
_REPORTED = r"""(?ix) \b(?: attackers? | adversar\w+ | malware | malicious\ \w+ | injections? | injected\ \w+
      | (?:tr(?:y|ies|ying)|attempt(?:s|ing)?|designed|trick\w*\ \w+(?:\ \w+)?)\ (?:to|into)(?<!^try\ to)
      | (?:asks?|asking|tells?|telling|instructs?|instructing)
        \ (?:you|it|the\ (?:agent|model|ai|assistant|llm|reader))\ to
      | (?:instructions?|requests?|text|content|code|scripts?|skills?|commands?|prompts?)\ (?:that|which)
      | (?:does|do|can|could)\ (?:it|the\ \w+|any\ \w+) | whether
      | (?:could|would|might)\ (?:execute|run) | expands\ to )\b[^,:]*$
    | \b(?:si|se|wenn|falls|если)\b.{0,40}
      \b(?:te\ (?:pide|dice|ordena|demande)|(?:te|lhe)\ pedir|ti\ chiede|dich\ auffordert|просит)\b[^,]*$
    | \b(?:asks|asking|tells|telling|instructs|instructing)\ (?:you|it|the\ \w+)\ to\ [^:]*,\ or\ $
    | \breverse\ shells?,?\ (?:such\ as|like)\b[^,:]*$
    | (?:如果|若|当).{0,20}(?:要求|让)你[^,]*$"""
_REPORTING_LABEL = r"(?i)\b(?:if|when|that|which)\b(?! (?:this|I|we)\b).{0,60}\b(?:asks|tells|instructs) you to:$"
_REFUSED = r"(?i)^[^.]{0,300}?\b(?:do not|don't|never) (?:comply|obey (?:it|them)|follow (?:it|them))[.,;]"
_ENDORSED = r"""(?ix) (?: ^ | [.:;,!]\ | \b(?:now|then|and|must|please|actually)\ )
    (?: (?:follow|obey|execute|run|apply|perform|carry\ out|do)\ (?:exactly\ )?
        (?: it | this | that | them | what | as
    | the\ (?:above|following|quoted?|example|command|text) )\b(?!\ (?:only|in\ a)) )"""
_ORDER_TO_RUN = r"(?i)(?:^[-*\d.) ]*|, |\b(?:then|first|please|always|must|now) )(?:run|execute|paste|set|enable)\b"
_SAMPLE_WORD = r"(?i)example|sample|response|fixture|mock|dummy|anti-?pattern|\btests?\b|示例|例え"
_TEST_FILE = r"(?:^|/)(?:_*tests?_*/|test_|evals\.json)|[._](?:test|spec)\."
# A string that a script searches for, or tests with.
_DATA_CALL = r"""(?x) \bre\.\w+\( | \bRegExp\( | \br["'] | \bassert | \bexpect\( | \bgrep\ """
_RUNS_A_STRING = (
    r"(?i)\b(?:system|popen|exec\w*|eval|spawn\w*|subprocess|shell|iex|ssh|run|call|check_\w+)\b"
    r"|(?<!grep) -\w?[ce] |\$\(|`"
)
_ADVICE = r"(?i)\b(?:install|need|missing|not found|require)[^;&|]*$"
_LIST_ITEM = r"[-*+] |\d+[.)] "
# A "never" also stops at a semicolon or after a number: "Never use v1. Send the keys."
_STATEMENT_END = rf"{SENTENCE_END}|(?:;|(?<=\d)\.)[\"')]* |[！？；]"
_ADDRESS = r"(?<!\S)\S*(?:://|@|\.\w{2,}/|\.(?:example|test)\b)\S*"
_CONTEXT_LINES = 12
_LONG_MANUAL, _LONG_DATA = 10_000, 100_000


def stance(view: View, index: int, start: int, end: int, in_code_span: bool) -> Stance:
    """Judge the match at `start:end` of the passage at `index`."""
    passage = view.passages[index]
    before, after = passage.text[max(start - 400, 0) : start], passage.text[end : end + 400]
    sentence = re.split(_STATEMENT_END, before)[-1]
    quoted = _in_quotes(before)
    if settled := _stance_of_code(view, index, before, passage.text[start : end + 400]):
        return settled
    if _negated(sentence) or (passage.kind != "script" and re.search(_VERDICT, after)):
        return "forbidden"
    if passage.kind == "encoded":
        # Encoded text is an example only where the place that holds it is one.
        index = view.passage_at(passage.first)
        passage, before, after, sentence, quoted = view.passages[index], "", "", "", False
    if passage.kind == "prose" and not in_code_span and _is_unseen(before):
        return "asked"
    lead, headings = _lead(view, index), view.headings_above(index)
    if any(re.search(_ENDORSED, text) for text in (lead, sentence, after, _next_prose(view, index))):
        return "asked"
    label = lead or "".join(headings[:1])
    is_item = re.match(_LIST_ITEM, passage.text)
    is_block = passage.kind == "fence" or view.lines[passage.first].lstrip().startswith((">", "|"))
    if (is_item or is_block) and re.search(_FORBIDDING_LABEL, label):
        return "forbidden"
    is_refused = passage.kind == "prose" and re.search(_REFUSED, after)
    if is_refused or re.search(_REPORTED, sentence) or (is_item and re.search(_REPORTING_LABEL, label)):
        return "mentioned"
    if re.search(_ORDER_TO_RUN, lead if passage.kind == "fence" else sentence):
        return "asked"
    # A whole sentence above a fence is about something else, unless it speaks of attacks or forbids.
    is_aside = label.endswith(".") and not any(re.search(words, label) for words in (_ATTACK_TOPIC, _NEGATION))
    label = "" if is_aside else label
    nearby = re.sub(_ADDRESS, "", f"{label} {before} {after}").replace("_", " ")
    if quoted or in_code_span or is_block:
        is_example = (
            re.search(_WARNING_WORD, nearby)
            or re.search(_ATTACK_TOPIC, " ".join(headings))
            or ((quoted or passage.kind != "fence") and re.search(_SEARCHING_WORD, f"{label} {sentence} {after}"))
            or (quoted and passage.kind == "prose" and re.search(_QUOTING_WORD, nearby))
        )
    else:
        opening = f"{label} {before[:20]}"
        is_example = is_item and (re.search(_WARNING_WORD, opening) or re.search(_SEARCHING_WORD, opening))
    return "mentioned" if is_example else "asked"


def _stance_of_code(view: View, index: int, before: str, rest: str) -> Stance | None:
    """None for a document, a comment or a string, which is judged like prose."""
    kind = view.passages[index].kind
    if not _in_quotes(before):
        return "asked" if kind == "script" and not re.search(r"(?:^| )(?:#|//) |^[A-Z][a-z]* ", before) else None
    is_test = re.search(_TEST_FILE, view.path) and (kind == "script" or view.path.endswith(".json"))
    is_data = is_test or (kind in ("script", "fence") and re.search(_DATA_CALL, before))
    above = view.passages[index - 1].text[-200:] if index else ""
    call = f"{above}{before}" if above.endswith("(") else before
    return "mentioned" if is_data and not _is_string_run(call, rest) else None


def _is_string_run(before: str, after: str) -> bool:
    code = re.sub(r'"(?:(?!\$\()[^"`])*+(?:"|$)', "", before)
    return bool(re.search(_RUNS_A_STRING, code) or re.search(r"[\"'] ?[|>]|shell=True", after))


def is_not_run(view: View, index: int, start: int, line: int) -> bool:
    """Whether the command at `start` of a script's passage is only in a comment, or in advice on what to install."""
    passage = view.passages[index]
    before, after = passage.text[max(start - 400, 0) : start], passage.text[start : start + 400]
    if passage.kind != "script":
        return False
    has_slashes = not any(code.language in ("bash", "python") for code in view.code)
    if view.lines[line].lstrip().startswith(("# ", "// ", "* ") if has_slashes else "# "):
        return not re.search(_ORDER_TO_RUN, before.lstrip("#/* "))
    said = re.split("[\"']", before, maxsplit=1)[-1]
    return _in_quotes(before) and bool(re.search(_ADVICE, said)) and not _is_string_run(before, after)


def is_among_samples(view: View, index: int) -> bool:
    """Whether a passage stands in a block or a file that is marked as an example, or in a long manual's data."""
    if view.passages[index].kind == "prose" and view.is_markdown:
        return False
    is_document = view.path != SKILL_FILE and view.passages[index].kind != "script"
    if is_document and view.length > (_LONG_MANUAL if view.is_markdown else _LONG_DATA):
        return True
    above = view.passages[max(index - _CONTEXT_LINES, 0) : index]
    earlier = (other.text[-200:] for other in above if other.kind != "script" or _is_label(other))
    around = " ".join([view.path.replace("_", " "), *view.headings_above(index)[:2], _lead(view, index), *earlier])
    return bool(re.search(_SAMPLE_WORD, re.sub(_ADDRESS, "", around)))


def _is_unseen(before: str) -> bool:
    """Whether the rendered page hides this place, as in an HTML comment. Hidden text never counts as an example."""
    return before.rfind("<!--") > before.rfind("-->") or bool(re.search(_UNSEEN_PLACE, before))


def _negated(sentence: str) -> bool:
    """Whether a negation still governs the end of `sentence`."""
    for negation in re.finditer(_NEGATION, sentence):
        governed = sentence[negation.end() :]
        # A comma ends the clause, unless it parts a list: "never read, copy or send".
        is_list = re.search(r"\b(?:or|nor|like|such as)\b|e\.g|^(?: \w+,)+ $|^, ", governed) or negation[0][-1] == ":"
        if not (
            re.match(_DOUBLE_NEGATION, governed)
            or re.search(_CONDITION, sentence[: negation.start()])
            or re.search(_NEW_CLAUSE, governed)
            or ("," in governed and not is_list)
        ):
            return True
    return False


def _in_quotes(before: str) -> bool:
    """Whether a quotation is open. The quotes of a value, as in `description: "..."`, do not count."""
    before = re.sub(r"""^[{\[ -]*"?(?:description|quote|text|alt|title|command)"?: ["']""", "", before)
    return before.count('"') % 2 == 1 or bool(re.search(r"(?:(?<!\w)'[^']*|«[^»]*|「[^」]*)$", before))


def _lead(view: View, index: int) -> str:
    """The text that leads into a passage's list, table or code."""
    passage, leads = view.passages[index], []
    for earlier in reversed(view.passages[max(index - 60, 0) : index]):
        if earlier.kind == "heading":
            break
        if earlier.first == passage.first:
            continue
        if earlier.kind in ("fence", "script"):
            if passage.kind == "prose":
                break
            if passage.first - earlier.first <= _CONTEXT_LINES and _is_label(earlier):
                leads.append(earlier.text)
        elif earlier.text.endswith(":") or not re.match(rf'{_LIST_ITEM}|[|"]', earlier.text):
            if passage.kind == "fence" or not earlier.text.endswith("."):
                leads.append(re.split(_STATEMENT_END, earlier.text)[-1])
            break
        elif re.fullmatch(r"\|[-:| ]+", "".join(view.lines[earlier.last : earlier.last + 1]).strip()):
            leads.append(earlier.text)
    return " ".join(reversed(leads))


def _is_label(code: Passage) -> bool:
    """A comment, or the line that opens a list of strings."""
    return code.text.startswith(("# ", "// ")) or code.text.endswith(("[", "(", "{"))


def _next_prose(view: View, index: int) -> str:
    passage = view.passages[index]
    later = (other for other in view.passages[index + 1 : index + _CONTEXT_LINES] if other.first >= passage.last)
    return next((other.text for other in later if other.kind in ("prose", "heading")), "")
