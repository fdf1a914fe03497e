"""Settings go into a file, and come out again, with every other byte left alone."""

import pytest

from soulkeep.client.http import ClientError
from soulkeep.client.settings_files import SettingsFile
from transfer.platforms.base import Setting

FILES = [
    ("a.json", '{"theirs":1}'),
    ("a.json", '\ufeff{\r\n\t"rules": [\r\n\t\t"caf\\u00e9"\r\n\t],\r\n\t"n": 1.50\r\n}\r\n'),
    ("a.json", "// top\n{\n  servers: { 'a//b': {url: \"http://x\"}, }, /* } */\n  rules: [], // last\n}\n"),
    ("a.json", "{\n  // only a comment\n}"),
    ("a.json", "{\n  on: false, // off for now\n  rules: [\n    'a' // why\n  ]\n}"),
    ("a.json", "{a: 1 /* \udcc4\udce3 */}"),
    ("a.yaml", "---\n# top\nrules:\n    -   a   # why\n# next\nflag: True\nnothing: null\n"),
    ("a.yaml", "\ufeffservers:\r\n   theirs:\r\n      text: |\r\n         one\r\n\r\nrules: [a,  b]\r\n"),
    ("a.yaml", "servers:\nrules:\n- command: a\n  timeout: 1\n"),
    ("a.yaml", "servers: {}\nrules: []\n"),
    ("a.yaml", "# only a comment\n"),
    ("a.toml", '\ufeff# top\r\nmodel   =  "a" # why\r\n'),
]


def settings(name):
    return [
        Setting(name, ["servers", "soulkeep"], {"command": "py-thon", "args": ["-m", "é"]}),
        Setting(name, ["rules"], "ours", in_list=True),
        Setting(name, ["rules"], "ours too", in_list=True),
    ]


@pytest.mark.parametrize(("name", "text"), FILES)
def test_settings_only_add_text_and_are_taken_out_exactly(name, text):
    document = SettingsFile(name, text)
    applied = [document.apply(setting) for setting in settings(name)]
    connected = document.render()
    remaining = iter(connected)
    assert all(char in remaining for char in text)

    document = SettingsFile(name, connected)
    assert document.data["servers"]["soulkeep"]["args"] == ["-m", "é"]
    assert document.data["rules"][-2:] == ["ours", "ours too"]
    for done in reversed(applied):
        document.revert(done)
    assert document.render().rstrip("\r\n") == text.rstrip("\r\n")


def test_a_comment_inside_an_entry_of_ours_outlasts_it():
    document = SettingsFile("a.json", "{\n  a: 1\n}")
    applied = document.apply(settings("a.json")[0])
    document = SettingsFile("a.json", document.render().replace('"command"', '// mine\n"command"'))
    document.revert(applied)
    assert "// mine" in document.render()
    assert SettingsFile("a.json", document.render()).data == {"a": 1}


def test_a_change_that_would_reach_other_settings_through_an_anchor_is_refused():
    document = SettingsFile("a.yaml", "base: &base\n  a: 1\nservers:\n  <<: *base\n")
    document.apply(Setting("a.yaml", ["servers", "a"], 2))
    with pytest.raises(ClientError, match="unchanged"):
        document.render()
