import difflib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skillbank.core.document import SkillDocument, yaml_string
from skillbank.core.sections import SECTIONS

HAND_WRITTEN = """---
name: demo   # keep me
description: >
  Old words
  on two lines.
x-team: {a: 1}
metadata:
  version: 1.2.3 # by hand
---
# Demo

<!-- a comment -->
## procedure
1) First.
2) Second
   goes on.
   - nested

Closing prose.

```
- not an item
## Gotchas
```

## References
* [Docs](https://example.com)"""

BLOCKS = ["## Procedure", "## GOTCHAS", "## Mine", "- one", "1. two", "  * in", "", "prose  ", "<!-- c -->", "> - q"]


def test_items_are_top_level_list_entries():
    items = SkillDocument(HAND_WRITTEN).rules
    assert [(item.section, item.text) for item in items] == [("procedure", "First."), ("procedure", "Second goes on.")]
    assert SkillDocument(HAND_WRITTEN).source(items[1]) == "Second\ngoes on.\n- nested"


def test_an_item_follows_the_style_of_its_list():
    text = SkillDocument(HAND_WRITTEN).with_item("Procedure", "Third.\n1. Step").text
    assert text == HAND_WRITTEN.replace("   - nested\n", "   - nested\n3) Third.\n   1. Step\n")


def test_a_new_section_takes_its_usual_place():
    text = SkillDocument(HAND_WRITTEN).with_item("Gotchas", "Mind.").text
    assert text == HAND_WRITTEN.replace("## References", "## Gotchas\n* Mind.\n\n## References")


def test_removing_the_last_item_removes_its_heading():
    document = SkillDocument(HAND_WRITTEN).with_item("Gotchas", "Mind.")
    assert document.without(document.section("Gotchas")[0]).text == HAND_WRITTEN


def test_replacing_keeps_the_marker():
    document = SkillDocument(HAND_WRITTEN)
    assert document.replacing(document.rules[0], "New.").text == HAND_WRITTEN.replace("1) First.", "1) New.")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_setting_a_field_touches_only_its_value(newline):
    document = SkillDocument("\ufeff" + HAND_WRITTEN.replace("\n", newline))
    text = document.with_field("metadata", "version", value="2.0.0").with_field("description", value="a: #b").text
    expected = HAND_WRITTEN.replace("1.2.3", '"2.0.0"').replace(">\n  Old words\n  on two lines.", '"a: #b"')
    assert text == "\ufeff" + expected.replace("\n", newline)


@pytest.mark.parametrize("text", ["", "no frontmatter", "---\n- a list\n---\n", "---\na: [\n---\n"])
def test_broken_frontmatter_has_no_fields(text):
    assert (SkillDocument(text).description, SkillDocument(text).metadata) == ("", {})


@given(st.lists(st.sampled_from(BLOCKS), max_size=12), st.sampled_from(SECTIONS), st.sampled_from(["\n", "\r\n"]))
def test_adding_an_item_keeps_every_other_byte(blocks, section, newline):
    old = newline.join(["---", "name: demo # mine", "odd: [1]", "---", *blocks, ""])
    new = SkillDocument(old).with_item(section, "Fresh.")
    lines = iter(new.text.splitlines(keepends=True))
    assert all(line in lines for line in old.splitlines(keepends=True))
    assert "Fresh." in [item.text for item in new.section(section)]
    added = [line for line in difflib.ndiff(old.split("\n"), new.text.split("\n")) if line.startswith("+")]
    assert all(line.endswith("\r") == (newline == "\r\n") for line in added)


@given(st.text(st.characters(exclude_categories=["Cs"])) | st.just("a --- b ----- c"))
def test_any_text_survives_yaml(text):
    assert yaml.safe_load(f"key: {yaml_string(text)}") == {"key": text}
    assert "---" not in yaml_string(text)
