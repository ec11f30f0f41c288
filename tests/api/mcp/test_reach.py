"""What a client can learn without changing anything, and what belongs to the user alone."""

import soundfile

from tests.extensions.mcp.serving import disconnect, toy
from tests.helper.melodies import tones
from tests.midi_bytes import band
from tests.studio import step


def test_a_preview_lists_the_changes_and_makes_none_in_any_mode(studio, admit):
    free, reader = admit("Free", approval="everything"), admit("Reader", scopes=[])
    steps = [step("tidy", "Bass"), step("edit_notes", "Bass/slot 2", script="transpose 2"), step("delete", "Lead")]
    before = studio.snapshot()
    text, is_error = free.start("preview", {"steps": steps}).outcome()
    heading, *lines = text.splitlines()
    assert (is_error, heading) == (False, "A preview; nothing was changed. apply would not ask the user.")
    assert "→ purple" in lines[0]
    assert "Bass/slot 2" in lines[-2]
    assert "Revert cannot take it back" in lines[-1]
    heading, *same = reader.start("preview", {"steps": steps}).outcome()[0].splitlines()
    assert ("would be refused" in heading, "Read only" in heading, same) == (True, True, lines)
    assert "would wait for the user" in admit("Asker").start("preview", {"steps": steps}).outcome()[0]
    assert '\nDelete scene 1 "Intro"' in free.start("preview", {"steps": [step("delete", "scene 1")]}).outcome()[0]
    assert free.start("preview", {"steps": [step("delete", "Nobody")]}).outcome()[1]
    assert (studio.snapshot(), studio.state()["waiting"]) == (before, [])


def test_the_users_own_tools_and_files_are_out_of_reach_of_clients_and_other_conversations(studio, admit, tmp_path):
    guest = admit(approval="everything")
    (tmp_path / "Secret.mid").write_bytes(band())
    soundfile.write(tmp_path / "Secret.wav", tones([60, 64], 16000), 16000)
    stored = [studio.attach(tmp_path / name)["path"] for name in ("Secret.mid", "Secret.wav")]
    studio.call("save_artifact", name="Secret", notes="1| C3/4")
    own = ["save_artifact", "suggest_brief", *studio.connect_mcp(toy("stdio"))]
    assert all("Secret" in studio.look(ref) for ref in ("f2", "a1", "artifacts"))
    before = studio.snapshot()

    for name in own:
        assert "no such tool" in guest.start(name).messages()[-1]["error"]["message"]
        assert guest.start("guide", {"topics": [name]}).outcome()[1]
        assert guest.start("apply", {"steps": [step(name)]}).outcome()[1]
        assert "is a tool, not an action" in studio.refused(step(name))
    disconnect(studio)

    steps = [step("add_midi", source=source) for source in ("f1", "a1", stored[0])]
    steps += [step("add_clip", "Vocal", file=file) for file in ("f2", stored[1])]
    steps += [step("add_track", name="Keys 2", instrument="f2"), step("transcribe", "f2")]
    calls = [(tool, {"steps": [each]}) for each in steps for tool in ("apply", "preview")]
    calls += [("look", {"at": ref}) for ref in ("f1", "f2", "a1", *stored)]
    calls += [("analyze", {"what": "loudness", "at": ref}) for ref in ("f2", stored[1])]
    studio.request("conversation/new")
    for tool, arguments in calls:
        text, is_error = guest.start(tool, arguments).outcome()
        other = studio.request("call", tool=tool, arguments=arguments, approve=True)
        assert (is_error, other["is_error"], other["text"]) == (True, True, text), arguments
        assert "Secret" not in text or any(path in str(arguments) for path in stored)
    assert "no artifacts" in guest.start("look", {"at": "artifacts"}).outcome()[0]
    assert studio.snapshot() == before
