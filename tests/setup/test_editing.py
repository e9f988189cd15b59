import codecs
import random
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

from sched_core.settings.editing import changed, edit_config
from sched_core.settings.home import Home

CONFIG = """\
# my settings
timezone = "UTC"  # for now

# the pager
[channels.ops]
type = "webhook"  # plain
url = "http://127.0.0.1:1/ops"

# the helper
[agents.helper]
argv = ["helper"]
"""


def test_additions_leave_each_comment_with_its_table():
    text = changed(CONFIG, {("channels", "团队"): {"type": "local"}, ("default_target",): "团队"})
    assert text == (CONFIG.replace("now\n", 'now\ndefault_target = "团队"\n') + '\n[channels."团队"]\ntype = "local"\n')


def test_a_removal_keeps_the_next_tables_comment():
    text = changed(CONFIG, {("channels", "ops"): None})
    assert text == CONFIG.replace('[channels.ops]\ntype = "webhook"  # plain\nurl = "http://127.0.0.1:1/ops"\n', "")


def test_a_replacement_keeps_every_comment():
    text = changed(CONFIG, {("channels", "ops"): {"type": "webhook", "url": "new"}})
    assert text == CONFIG.replace("http://127.0.0.1:1/ops", "new")


@pytest.mark.parametrize(
    "layout",
    [
        "",
        "# only a comment",
        'channels = { a = { type = "local" } }\n',
        'channels.a.type = "local"\ntargets.me = "a"\n',
        '[channels]\na = { type = "local" }  # inline\n',
        '[channels.a]\nx = 1\n[targets]\nme = "a"\n[ channels . "b" ]\nx = 2\n[channels.a.more]\ny = 1',
        '[channels.a]\nx = """\n[channels.b]\n# text\n"""\ny = [\n["b"]\n]\n',
    ],
)
def test_any_layout_means_just_what_was_asked(layout):
    chance = random.Random(layout)
    for _ in range(10):
        text, wanted = layout, tomllib.loads(layout)
        for _ in range(5):
            table, name = chance.choice(["channels", "targets"]), chance.choice(["a", "b", "me", "x.y"])
            value = chance.choice([None, {"k": 'q"\\\n#'} if table == "channels" else "a:1"])
            text = changed(text, {(table, name): value, ("default_target",): name})
            wanted[table] = {key: held for key, held in {**wanted.get(table, {}), name: value}.items() if held}
            wanted["default_target"] = name
            empty = {"channels": {}, "targets": {}}
            assert empty | tomllib.loads(text) == empty | wanted


def test_a_file_keeps_its_mark_line_endings_and_link_and_becomes_private(tmp_path):
    home, real = Home(), tmp_path / "dotfiles.toml"
    home.create()
    real.write_bytes(codecs.BOM_UTF8 + CONFIG.replace("\n", "\r\n").encode())
    real.chmod(0o644)
    home.config.symlink_to(real)
    edit_config(home, lambda text: changed(text, {("targets", "me"): "ops"}))
    assert real.read_bytes() == codecs.BOM_UTF8 + f'{CONFIG}\n[targets]\nme = "ops"\n'.replace("\n", "\r\n").encode()
    assert home.config.is_symlink() and real.stat().st_mode & 0o777 == 0o600


def test_edits_at_once_lose_nothing():
    def add(number):
        edit_config(Home(), lambda text: changed(text, {("targets", f"t{number}"): "local"}))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(16)))
    assert len(tomllib.loads(Home().config.read_text())["targets"]) == 16
