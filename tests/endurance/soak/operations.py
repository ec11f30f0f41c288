"""What the user, the models, the clients and bad luck do. Each operation begins something, and does not wait for it."""

import json
import socket
import uuid
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from fake_live.host.wire import Exchange
from fake_live.sets import demo_set
from tests import midi_bytes
from tests.documents import making
from tests.endurance.inside import shop_of
from tests.endurance.soak.ledger import MARK, ONCE, PERHAPS
from tests.endurance.soak.window import Window
from tests.extensions.audio import fake_services
from tests.extensions.mcp.serving import connect, toy
from tests.extensions.plugins import packing
from tests.guest import Guest
from tests.providers import PROTOCOLS, Call, Reply
from tests.studio import step

OPERATIONS = {}
MOST_CONVERSATIONS = 8
SCRIPTED = 40
"""Replies that the model always has ready."""
TRACKS = ("Drums", "Bass", "Keys", "Lead")
READS = (
    ("look", {}),
    ("look", {"at": "Bass/slot 2"}),
    ("look", {"at": "Keys/Drift"}),
    ("find", {"query": "reverb"}),
    ("analyze", {"what": "key", "at": ["Bass/slot 2"]}),
    ("guide", {"topic": "notation"}),
)
TONE = making.pcm(making.beats(1))


def often(weight):
    return lambda operation: OPERATIONS.setdefault(operation, weight) and operation


def prepare(rig):
    for protocol in PROTOCOLS:
        connection = {"protocol": protocol, "base_url": rig.model.base_url, "api_key": rig.model.key}
        rig.live.request("profile/save", id="", name=protocol, model=rig.model.model, **connection)
    rig.profiles = [each["id"] for each in rig.live.request("profile/list")["profiles"]]
    rig.servers = [connect(rig.live, "Web", url=rig.site.url), connect(rig.live, "Child", command=toy("stdio"))]
    rig.guest = Guest(rig.live)
    rig.tone = rig.folder / "Tone.wav"
    rig.tone.write_bytes(making.wav(TONE))
    fake_services.connect(rig.live, rig.services, "mureka")
    packing.install(rig.live, packing.example())
    rig.live.request("plugin/switch", name="echoes", on=True)
    rig.servers.append(connect(rig.live, "Echoes", offer="echoes/Echoes", grants=["input", "output"]))
    rig.chores.append(tend_the_model)


# What plans and models do


def marked_plan(rig):
    """Its scene bears its mark. The other steps take several ticks, so that a mishap can fall between them."""
    mark, track, bar = rig.ledger.mark("plan"), rig.pick(TRACKS), rig.chance.randint(33, 60)
    others = [
        step("set", track, volume="down 0.1 dB"),
        step("add_clip", f"{track}/@{bar}", notes="1| C3/4 E3 G3/2"),
        step("edit_notes", f"{rig.pick(TRACKS[:3])}/slot 2", script=f"humanise 3ms seed {bar}"),
        step("add_locator", str(bar), name="Cue"),
        step("add_device", track, name="Utility"),
        step("add_track", name="Extra"),
    ]
    steps = [step("add_scene", name=mark), *rig.chance.sample(others, rig.chance.randint(0, 2))]
    return {"title": mark, "steps": rig.chance.sample(steps, len(steps))}


def some_reply(rig):
    kinds = [
        lambda: Reply("Here is **an idea**.\n\n- One\n- Two\n" * rig.chance.randint(1, 6), thinking="Hm"),
        lambda: Reply("Slowly, word by word.", delay=0.002, piece=4),
        lambda: Reply(calls=[Call("apply", marked_plan(rig) | {"reply": "Done."})], piece=80),
        lambda: Reply("Two", calls=[Call(*rig.pick(READS)), Call("apply", marked_plan(rig))], piece=80),
        lambda: Reply(calls=[Call("save_artifact", {"notes": "1| C3/1", "source": ["none"], "reply": "Saved."})]),
        lambda: Reply("Half", calls=[Call("apply", marked_plan(rig))], fault=rig.pick(("cut", "end", "error"))),
        lambda: Reply("Goodbye", fault="hangup"),
        lambda: Reply(calls=[Call("apply", '{"steps": [')]),
        lambda: Reply(error="key"),
    ]
    return rig.chance.choices(kinds, (6, 3, 8, 3, 1, 2, 1, 1, 0.5))[0]()


def tend_the_model(rig):
    requests, left = rig.model.drain()
    rig.model.script(*(some_reply(rig) for _ in range(SCRIPTED - left)))
    for request in requests:
        rig.tally["model requests"] += 1
        if request["refusal"]:
            rig.faults.append(f"The {request['protocol']} server refused a request: {request['refusal']}")
        said = Counter(mark for mark in MARK.findall(json.dumps(request["body"])) if mark.startswith("msg"))
        rig.faults += [f"The model was sent {mark} {count} times at once" for mark, count in said.items() if count > 1]


def use(rig, tool, label="", /, **arguments):
    rig.post("call", label=label or tool, tool=tool, arguments=arguments, approve=True)


def shown(rig, kind, **traits):
    return rig.pick(
        item for item in rig.window.items.values() if item["kind"] == kind and traits.items() <= item.items()
    )


# Chat


@often(14)
def send(rig):
    here, mark = rig.here, rig.ledger.mark("msg")
    rig.ledger.excuse(here, mark)
    text = f"{rig.pick(('', '', '/steer ', '/queue '))}Make it groove, {mark}"
    rig.post("send", lambda done, _: mark in rig.withdrawn or rig.ledger.expect(here, mark, done), text=text)


@often(2)
def stop(rig):
    rig.post("stop")


@often(4)
def attend_to_the_queue(rig):
    if entry := rig.pick(rig.window.state["queue"]):
        command = rig.pick(("send", "send", "send", "edit", "remove"))
        if command == "remove":
            for mark in MARK.findall(json.dumps(entry)):
                rig.withdrawn.add(mark)
                rig.ledger.excuse(rig.here, mark)
        rig.post(f"queue/{command}", id=entry["id"], text=entry["text"] + "!")


@often(1.5)
def fail_and_try_again(rig):
    """In a conversation of its own, since Retry is offered only while nothing else has happened."""
    rig.live.request("conversation/new")
    rig.window.pump()
    here, first, second = rig.here, rig.ledger.mark("msg"), rig.ledger.mark("msg")
    rig.model.interpose(Reply(error="key"))
    rig.ledger.excuse(here, first)
    rig.post("send", text=first)
    for _ in range(40):
        rig.tick()
        if (last := next(reversed(rig.window.items.values()), {})).get("retry") and rig.here == here:
            if rig.chance.random() < 0.5:
                rig.ledger.expect(here, first, True)
                return rig.post("retry")
            return rig.post(
                "send", lambda done, _: rig.ledger.expect(here, second, done), text=second, replaces=last["id"]
            )
    return None


@often(0.5)
def compact(rig):
    rig.post("send", text="/compact")


@often(1)
def switch_model(rig):
    rig.post("model/choose", profile=rig.pick(rig.profiles), model=rig.model.model)


# Plans


@often(10)
def decide(rig):
    """Now and then twice, as from two windows."""
    if plan := rig.pick(rig.window.state["waiting"]):
        for verdict in rig.chance.choices(("apply", "cancel"), (5, 1), k=rig.pick((1, 1, 2))):
            rig.post(f"plan/{verdict}", id=plan["id"])


@often(4)
def revert(rig):
    if card := shown(rig, "plan", can_revert=True):
        for _ in range(rig.pick((1, 1, 2))):
            rig.post("plan/revert", id=card["id"])


@often(1)
def permit(rig):
    rig.post("conversation/settings", approval=rig.pick(rig.live.script.edits.permissions.Approval))


# The Tools panel, our MCP server and outside ones


@often(5)
def plan_by_hand(rig):
    rig.post("call", tool="apply", arguments=marked_plan(rig), approve=rig.chance.random() < 0.7)


@often(4)
def read_by_hand(rig):
    tool, arguments = rig.pick(READS)
    rig.post("call", tool=tool, arguments=arguments)


@often(7)
def client_calls(rig):
    tool, arguments = rig.pick((rig.pick(READS), ("apply", marked_plan(rig))))
    options = rig.pick(({}, {"session": "soak"}, {"meta": {"progressToken": 1}}))
    rig.follow(rig.guest.start(tool, arguments, **options), "our MCP server")


@often(6)
def outside_call(rig):
    server, mark = rig.pick(("web", "child")), rig.ledger.mark("echo")

    def answered(done, answer):
        if done and MARK.findall(answer["text"]) != [mark]:
            rig.faults.append(f"{mark} was answered with {answer['text']}")
        if server == "web":
            rig.ledger.echoes[mark] = ONCE if done else PERHAPS

    rig.post("call", answered, f"outside {server}", tool=f"{server}__echo", arguments={"text": mark}, approve=True)


@often(0.5)
def reload_servers(rig):
    rig.post("server/load", id=rig.pick(rig.servers)["id"], again=True)


# Files


@often(3)
def attach(rig):
    here, mark, upload = rig.here, rig.ledger.mark("file"), str(uuid.UUID(int=rig.chance.getrandbits(128)))
    suffix, data = rig.pick(
        [
            ("txt", mark.upper().encode() * 200),
            ("docx", making.docx(f"<w:p><w:r><w:t>{mark.upper()}</w:t></w:r></w:p>")),
            ("mid", midi_bytes.smf(midi_bytes.track(midi_bytes.line(8), mark.upper()))),
            ("wav", making.wav(TONE + mark.encode() * 2)),
        ]
    )

    def read_back(done, answer):
        if done and answer["bytes"] != data:
            rig.faults.append(f"{mark} came back changed")

    def added(done, card):
        if mark not in rig.withdrawn:
            rig.ledger.expect(here, mark, done)
        if done:
            rig.post("file/get", read_back, path=card["path"])
            if suffix == "wav":
                use(rig, "analyze", "helper job", what="loudness", at=[card["id"]])
            elif suffix == "mid":
                rig.post("midi/import", conversation=here, path=card["path"], name="Import", inspected=True)

    def uploaded(done, _):
        if done:
            rig.post("attachments/add", added, conversation=here, upload=upload, name=f"{mark}.{suffix}")

    rig.follow(Exchange(f"{rig.url}api/file/put?{upload},0", rig.token, data), "file/put", uploaded)


@often(2)
def save_an_artifact(rig):
    here, mark = rig.here, rig.ledger.mark("work")

    def saved(done, answer):
        # Stop may come just after the save, which then stands.
        rig.ledger.expect(here, mark, done or None)
        if done:
            rig.post("midi/read", path=(card := answer["artifacts"][0])["path"])
            if rig.chance.random() < 0.5:
                use(rig, "echoes__add_echoes", "a Plugin's tool", source=card["ref"])

    rig.post("call", saved, tool="save_artifact", arguments={"name": mark, "notes": "1| C3/4 E3 G3/2"})


@often(1.5)
def measure(rig):
    steps = [step("add_track", name="Tone", kind="audio"), step("add_clip", "Tone/slot 1", file=str(rig.tone))]
    if any(track.name == "Tone" for track in rig.live.song.tracks):
        use(rig, "analyze", "helper job", what="loudness", at=["Tone#1/slot 1"])
    else:
        use(rig, "apply", steps=steps)


@often(0.7)
def continue_midi(rig):
    def set_up(done, _):
        if done:
            rig.post("continuation/fill")

    def offered(done, offer):
        if done:
            generator = rig.pick(offer["generators"])["id"]
            rig.post("continuation/setup", set_up, clips=["Bass/slot 2"], bars=1, capacity=1, generator=generator)

    rig.post("continuation/offer", offered)


@often(0.4)
def record(rig):
    use(rig, "record", at=rig.pick(([], ["Bass"])), bars=rig.pick(("5-5|2", "1 beat")))


# Audio services, Plugins and their interfaces


@often(0.7)
def open_an_interface(rig):
    """Half of them are abandoned, as by a window that is closed."""

    def opened(done, view):
        if done:
            rig.post(
                "app/run",
                lambda *_: closes and rig.post("app/close", id=view["id"]),
                id=view["id"],
                arguments={"text": "Hi"},
            )

    closes = rig.chance.random() < 0.5
    rig.post("app/open", opened, server=rig.servers[0]["id"], tool="pads")


@often(1.5)
def order_music(rig):
    """Whatever happens, it is paid for once at most."""
    mark = rig.ledger.mark("echo")

    def answered(done, _):
        rig.ledger.echoes[mark] = ONCE if done else PERHAPS

    if rig.chance.random() < 0.2:
        rig.services.instead[rig.pick(("generate$", "/query/", "/files/"))] = [fake_services.DROP]
    rig.post("call", answered, "audio service", tool="generate_music", arguments={"prompt": mark, "title": "Song"})


@often(1)
def attend_to_a_job(rig):
    if job := rig.pick(rig.window.state["jobs"]):
        rig.post(f"job/{rig.pick(('stop', 'resume', 'dismiss'))}", id=job["id"])


@often(0.7)
def manage_plugins(rig):
    match rig.chance.randrange(4):
        case 0:
            files = packing.portable(version=str(rig.chance.randrange(9))) | {"skills/groove/SKILL.md": packing.SKILL}
            rig.post("plugin/install", upload=packing.upload(rig.live, packing.zipped(files)), update=True)
        case 1:
            rig.post("plugin/switch", name="kit", on=rig.chance.random() < 0.7)
        case 2:
            rig.post("plugin/parameters", name="echoes", values={"fade": rig.chance.randrange(90)})
        case _:
            rig.post("plugin/remove", name="kit")


# Conversations


@often(1.5)
def begin_a_conversation(rig):
    rig.post("conversation/new")


@often(2)
def open_a_conversation(rig):
    rig.post("conversation/open", id=rig.pick(rig.conversations) or rig.here)


@often(1)
def browse_history(rig):
    name, body = rig.pick((("list", {"query": "groove"}), ("export", {}), ("rename", {"title": "Renamed"})))
    rig.post(f"conversation/{name}", id=rig.pick(rig.conversations) or rig.here, **body)


@often(0.5)
def pin(rig):
    rig.post(rig.pick(("pin", "unpin")), kind="track")


@often(1)
def delete_a_conversation(rig):
    def deleted(done, answer):
        if not done and "no such" not in answer["error"]:
            rig.faults.append(f"A conversation was not deleted: {answer['error']}")
        if done:
            rig.ledger.deleted.add(doomed)
            rig.conversations.pop(doomed, None)

    if len(rig.conversations) > MOST_CONVERSATIONS or rig.chance.random() < 0.3:
        doomed = rig.pick(rig.conversations) or rig.here
        rig.post("conversation/delete", deleted, id=doomed)


# Meanwhile


@often(8)
def edit_in_live(rig):
    song = rig.live.song
    track = rig.pick(each for each in song.tracks if not each.is_foldable)
    with rig.live.world.as_user(), suppress(RuntimeError):
        match rig.chance.randrange(7):
            case 0:
                track.mixer_device.volume.value = rig.chance.uniform(0.5, 0.9)
            case 1:
                song.view.selected_track = track
            case 2 if track.name not in (*TRACKS, "Vocal"):
                song.delete_track(list(song.tracks).index(track))
            case 3 if len(track.devices) > 1:
                track.delete_device(len(track.devices) - 1)
            case 4 if clip := rig.pick(track.arrangement_clips):
                track.delete_clip(clip)
            case 5:
                rig.pick((song.start_playing, song.stop_playing))()
            case _:
                song.tempo = rig.chance.randint(90, 140)


@often(0.6)
def change_the_set(rig):
    """To an unsaved Set, or to one of two files, whose conversations are then taken up again."""
    saved = (replace(demo_set, state={**demo_set.state, "file_path": str(rig.folder / f"{name}.als")}) for name in "AB")
    rig.change_set(rig.pick(("demo", *saved)), gap=rig.pick((0, 3)))


@often(1)
def stall(rig):
    rig.pick((rig.live.kill_timer, lambda: rig.live.stall(rig.chance.uniform(0.01, 0.1))))()


@often(2)
def drop_a_connection(rig):
    if exchange := rig.pick(each for each, (name, _) in rig.unanswered.items() if name != "conversation/delete"):
        rig.drop(exchange)


@often(1)
def hang_up_midway(rig):
    address = urlsplit(rig.url)
    whole = f"POST /api/send HTTP/1.1\r\nHost: {address.netloc}\r\nAuthorization: Bearer {rig.token}\r\n"
    whole += 'Content-Length: 99\r\n\r\n{"text": "Cut short"}'
    with socket.create_connection((address.hostname, address.port)) as client:
        client.sendall(whole[: rig.chance.randint(0, len(whole))].encode())
        rig.tick()


@often(0.5)
def reload_the_window(rig):
    rig.window.close()
    rig.window = Window(rig.live)


@often(0.25)
def crash_the_helper(rig):
    if process := shop_of(rig.live).part(rig.live.script.extensions.helper.link.Helper)._process:
        process._process.kill()


@often(0.25)
def crash_a_server(rig):
    rig.post("call", tool="child__die", approve=True)
