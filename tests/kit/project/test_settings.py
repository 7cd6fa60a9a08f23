from pathlib import Path

import pytest

import kit
from kit.project import settings

SOURCE = "ORG &2000 : RTS"


@pytest.mark.parametrize("keyword", sorted(settings.Options.__optional_keys__))
def test_a_keyword_of_the_wrong_type_is_refused_by_name(assemble, keyword):
    with pytest.raises(kit.UsageError, match=keyword.replace("_", "-")):
        assemble(SOURCE, **{keyword: 1.5})


def test_the_docs_list_every_setting():
    text = (Path(__file__).parents[3] / "docs/reference/commands.md").read_text("utf-8")
    assert [key for key in settings.SETTINGS if key not in text] == []


@pytest.mark.parametrize(
    ("value", "name"), [('\xa0"gb"', "NO-BREAK SPACE"), ("\u201cgb\u201d", "DOUBLE QUOTATION MARK")]
)
def test_a_pasted_character_in_kit_toml_is_named(save, value, name):
    save("kit.toml", f"machine ={value}".encode())
    with pytest.raises(kit.UsageError, match=f"kit.toml:1:10: error: unexpected .*{name}"):
        kit.assemble(".")
