import tomllib

import pytest

from muse_cli.store.config import Config, parse_config


@pytest.mark.parametrize(
    "text",
    [
        'budget = 4000 # tokens\n\n# a remark\nproject="a # b"\nreminders = false\nstats = true\n',
        'project = ""\ndefault_role = "测试"\n',
        "project = 'literal'\nbudget = 5_000\n",
        'project = "a\\tb"\n',
    ],
)
def test_settings_are_read_as_toml_reads_them(text):
    assert parse_config(text) == (Config(**tomllib.loads(text)), [])


@pytest.mark.parametrize("text", ["budget = 1\nbudget = 2", "budget = 05", "stats = falsey"])
def test_what_is_not_toml_is_a_fault(text):
    assert [fault.code for fault in parse_config(text)[1]] == ["bad-config"]
