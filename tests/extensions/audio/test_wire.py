import base64
import json
import random

import pytest

from LiveSmith.extensions.audio import inline
from LiveSmith.extensions.audio.transfer import safe_link
from LiveSmith.extensions.connections import Connection, ServiceError

REMOTE = Connection("1", "lalal", "LALAL.AI", "https://api.example.invalid", "a-key-of-its-own")


@pytest.mark.parametrize("piece", [1, 5, 7, 64, 4096])
def test_base64_is_lifted_out_of_json_however_it_is_cut_and_escaped(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(inline, "PIECE", piece)
    chance = random.Random(piece)
    for size in range(200, 206):
        first, second = chance.randbytes(size), chance.randbytes(size + 1)
        blocks = [{"data": base64.encodebytes(first).decode()}, {"data": base64.urlsafe_b64encode(second).decode()}]
        text = json.dumps({"text": 'He said "data": "no"', "outputs": blocks}, indent=size % 2 or None)
        (tmp_path / "reply").write_text(text.replace("=", "\\u003d").replace("/", "\\/"))
        found = inline.lift(tmp_path / "reply", tmp_path / "audio", lambda: None)
        assert found == {"text": 'He said "data": "no"', "outputs": [{"data": "1"}, {"data": "2"}]}
        assert [(tmp_path / f"audio.{n}").read_bytes() for n in (1, 2)] == [first, second]
    (tmp_path / "reply").write_text(text[:200])
    with pytest.raises(ValueError, match="cut short"):
        inline.lift(tmp_path / "reply", tmp_path / "audio", lambda: None)


def test_links_become_https_and_never_lead_back_to_this_computer():
    assert (
        safe_link(REMOTE, "http://d.example.invalid/a b/é.wav?x=%41")
        == "https://d.example.invalid/a%20b/%C3%A9.wav?x=%41"
    )
    assert safe_link(REMOTE, "../b", "https://d.example.invalid/a/c") == "https://d.example.invalid/b"
    local = "127.0.0.1", "127.1", "[::1]", "localhost.", "localhost.localdomain", "nas.home.arpa", "Nas.LAN"
    for link in *(f"https://{host}/" for host in local), "file:///a", "", "/a":
        with pytest.raises(ServiceError, match="not followed"):
            safe_link(REMOTE, link)
