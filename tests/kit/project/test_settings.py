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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('sources = ["a.asm"]\nmachin = "bbc"', "kit.toml:2:1: error: .*did you mean 'machine'"),
        ('sources = "a.asm"', "kit.toml:1:1: error: 'sources' must be a list"),
        ('sources = ["a.asm"]\nboot = RUN', "kit.toml:2:8: error: Invalid value"),
        ('sources = ["a.asm"', "kit.toml:1:1: error: Unclosed array"),
        ('sources = ["a.asm"]\n[defines]\nN = [1]', "kit.toml:2:1: error: 'defines' must be"),
        (
            'sources = ["a.asm"]\n[defines]\ninclude = ["lib"]',
            "'include' is not; settings go",
        ),
        ('sources = ["a.asm"]\nmachine = "bcc"', "kit.toml:2:1: error: .*did you mean 'bbc'"),
        ('sources = ["a.asm"]\ndialect = "acme"', "kit.toml:2:1: error: the dialect 'acme'"),
        ("", "name the source"),
        ('sources = ["a.asm"]', "cannot read a.asm"),
    ],
)
def test_a_bad_kit_toml(save, text, message):
    save("kit.toml", text)
    with pytest.raises(kit.KitError, match=message):
        kit.assemble()


def test_a_projects_settings_apply_from_anywhere_and_options_win(save):
    toml = 'sources = ["src/a.asm"]\ninclude = ["lib"]\n[defines]\nA = 1\nB = 2 # caf\xe9\n'
    save("game/kit.toml", b"\xef\xbb\xbf" + toml.replace("\n", "\r\n").encode("latin-1"))
    save("game/src/a.asm", 'EQUB A, B : INCLUDE "b.asm"')
    save("game/lib/b.asm", "EQUB 3")
    for target in "game", "game/kit.toml", "game/src/a.asm":
        assert kit.assemble(target, defines={"B": 9}).binary == b"\1\x09\3"
