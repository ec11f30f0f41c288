"""Seeded plans of every sort of step, aimed at whatever a Set holds and at what their own earlier steps made."""

import random
from collections import defaultdict

from tests.studio import step

EFFECTS = ("Reverb", "Compressor", "EQ Eight", "Utility", "Saturator")
SCRIPTS = ("transpose +2", "quantise 1/8 50%", "velocity -10", "humanise 5ms seed 1", "bar 1: delete", "legato")
PADS = ("C1", "D1", "C4", "D4")
"""Two that a kit fills, and two that it leaves empty."""


def _holdings(song):
    """Each address, with the sorts of thing that it names."""
    for number, track in enumerate(song.tracks, 1):
        name, sort = f"track {number}", "midi" if track.has_midi_input else "audio"
        yield name, ["track"] if track.is_foldable else ["track", sort]
        for device in track.devices:
            if "/" not in device.name:
                yield f"{name}/{device.name}#1", ["device", *_device_sorts(device)]
        if track.is_foldable:
            continue
        for row, slot in enumerate(track.clip_slots, 1):
            if slot.has_clip:
                yield f"{name}/slot {row}", ["clip", "slot", f"{sort} clip"]
        for clip in track.arrangement_clips:
            if (bar := -(-clip.start_time // 4)) * 4 + 0.1 < clip.end_time:
                yield f"{name}/@{int(bar) + 1}", ["clip", f"{sort} clip"]


def _device_sorts(device):
    sorts = {"rack": device.can_have_chains, "kit": device.can_have_drum_pads}
    return [sort for sort, fits in (sorts | {"compressor": device.class_name == "Compressor2"}).items() if fits]


class Planner:
    def __init__(self, song, seed, wav):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.wav = wav
        self.old, self.new = defaultdict(list), defaultdict(list)
        for address, sorts in _holdings(song):
            for sort in sorts:
                self.old[sort].append(address)
        self.last_bar = int(song.last_event_time // 4) + 2
        self.steps = []
        # No preview can see into a kit that is still to be loaded, so the planner keeps track of its filled pads.
        self.unread = {}

    def plan(self):
        makers = [getattr(self, name) for name in dir(self) if name.startswith("make_")]
        for _ in range(self.random.randint(1, 4)):
            self.pick(makers)()
        return self.steps

    def add(self, do, at=None, **arguments):
        self.steps.append(step(do, at, **arguments))

    def made(self, address, *sorts):
        for sort in sorts:
            self.new[sort].append(address)
        return address

    def any(self, *sorts):
        """Most often something that the plan has made, if it has. What the Set lacks is made first."""
        sort = self.pick(sorts)
        if not self.old[sort] and not self.new[sort]:
            {"kit": self.make_kit, "rack": self.make_rack, "compressor": self.compressor}.get(sort, self.midi_loop)()
        return self.pick(self.new[sort] if self.maybe(0.7) and self.new[sort] else self.old[sort] or self.new[sort])

    def maybe(self, chance=0.5):
        return self.random.random() < chance

    def name(self, word):
        return f"{word} {len(self.steps)}x"

    def bar(self):
        return self.random.randint(1, self.last_bar)

    def bars(self):
        return f"{(bar := self.bar())}-{bar + self.random.randint(1, 4)}"

    def some(self, number, values):
        return dict(self.random.sample(list(values.items()), number))

    def midi_loop(self):
        track, name = self.any("midi"), self.name("Riff")
        self.add("add_clip", track, notes="1| C1/4 D1/4", name=name)
        return self.made(f"{track}/{name}", "clip", "slot", "midi clip")

    def compressor(self):
        track, name = self.any("track"), self.name("Duck")
        self.add("add_device", track, name="Compressor", rename=name)
        return self.made(f"{track}/{name}", "device", "compressor")

    # The mixer and the song

    def make_mix(self):
        values = {"volume": "down 2 dB", "pan": "20L", "mute": True, "solo": True, "send A": "-20 dB", "color": "teal"}
        values |= {"name": "Renamed", "arm": True, "monitor": "off", "output": "Sends Only", "crossfade": "A"}
        self.add("set", self.any("track"), **self.some(2, values))

    def make_routing(self):
        other = self.any("audio")
        values = {"input": self.pick([other, f"{other} > Pre FX", "Resampling", "none"]), "output": other}
        self.add("set", self.any("audio", "track"), **self.some(1, values))

    def make_sidechain(self):
        device = self.compressor() if self.maybe() else self.any("compressor")
        self.add("set", device, sidechain=self.pick([self.any("audio"), self.any("track"), "off"]))

    def make_song(self):
        self.add("set", "song", **self.some(1, {"tempo": 101, "scale": "D dorian", "loop": "2-4", "meter": "3/4"}))

    # Structure

    def make_track(self):
        name = self.made(self.name("New"), "track", "midi")
        self.add("add_track", name=name, instrument=self.pick(["Drift", "909 kit"]), volume="-9 dB")
        if self.maybe():
            self.add("add_clip", name, notes="1| C1/4 D1/4")
            self.add("copy", self.made(f"{name}/slot 1", "clip", "slot", "midi clip"), to=f"{name}/@{self.bar()}")

    def make_audio_track(self):
        self.add("add_track", name=self.made(self.name("Tape"), "track", "audio"), kind="audio")

    def make_return(self):
        self.add("add_track", name=(name := self.name("Hall")), kind="return")
        self.add("set", self.any("track"), **{f"send {name}": -9})

    def make_track_copy(self):
        """Of a track with a clip, so that later steps can edit the copy's."""
        sort = self.pick(["midi", "audio"])
        track, _, clip = self.any(f"{sort} clip").partition("/")
        self.add("copy", track, name=(name := self.made(self.name("Twin"), "track", sort)))
        self.made(f"{name}/{clip}", "clip", f"{sort} clip")
        self.make_clip_setting()

    def make_duplicate(self):
        self.add("copy", self.pick(["scene 2", self.any("track", "clip", "device")]))

    def make_deletion(self):
        self.add("delete", self.pick(["scene 2", *(self.any("track", "clip", "device") for _ in range(3))]))

    def make_scene(self):
        values = self.some(1, {"tempo": 90, "meter": "6/8", "color": "red"})
        self.steps.append(self.pick([step("add_scene", name="New", **values), step("set", "scene 2", **values)]))

    def make_structure(self):
        layout = step("arrange", sections=[f"scene {self.pick([1, 2])} 4 as Extra"], start=self.bar())
        lane = step("add_lane", self.any("midi"), name="Take")
        self.steps.append(self.pick([step("add_locator", self.bar(), name="Here"), layout, layout, lane]))

    # Clips

    def make_clip(self):
        track, name = self.any("midi"), self.name("Line")
        place = self.pick(["", f"/@{self.bar()}", f"/@{self.bar()}|2.5"])
        self.add("add_clip", track + place, notes="1| C3/4 E3/4 | G3/2", name=name)
        self.made(f"{track}/{name}", "clip", "midi clip")

    def make_import(self):
        track = self.any("audio")
        for _ in range(self.random.randint(1, 2)):
            name, place = self.name("Take"), self.pick(["", f"/@{self.bar()}"])
            self.add("add_clip", track + place, file=self.wav, name=name, **({"length": 1} if self.maybe(0.3) else {}))
            self.made(f"{track}/{name}", "clip", "audio clip")
        if self.maybe():
            self.pick([self.make_copy, self.make_audio_setting, self.make_track_copy, self.make_range_edit])()

    def make_notes(self):
        clip = self.any("midi clip")
        edit = step("edit_notes", clip, script=self.pick(SCRIPTS))
        self.steps.append(self.pick([edit, step("write_notes", clip, notes="1|1.25 C1/8 C6/8")]))

    def make_clip_setting(self):
        clip = self.any("clip")
        key, value = self.pick([("length", 1), ("length", 6), ("looping", False), ("mute", True), ("loop", "1-2")])
        self.add("set", clip, **{key: value})

    def make_audio_setting(self):
        values = {"warp": self.maybe(), "gain": "-4 dB", "pitch": 3, "warp_mode": "tones"}
        self.add("set", self.any("audio clip"), **self.some(2, values))

    def make_copy(self):
        sort = self.pick(["midi", "audio"])
        clip = self.any(f"{sort} clip")
        to = self.pick([clip.partition("/")[0], self.any(sort)]) + self.pick([f"/@{self.bar()}", "/slot 7"])
        if self.maybe():
            self.add("move", clip, to=to)
        else:
            self.add("copy", clip, to=self.made(to, "clip", f"{sort} clip"), **({"length": 3} if self.maybe() else {}))

    def make_range_edit(self):
        track = self.any("clip").partition("/")[0]
        shift = step("bars", edit=self.pick(["insert", "repeat", "remove"]), range=self.bars())
        edits = [step("clear", track, range=self.bars()), step("split", track, bar=self.bar()), shift]
        self.steps.append(self.pick(edits))

    def make_automation(self):
        self.add("automate", self.any("slot"), parameter="volume", values=["-20 dB", "-3 dB"], shape="steps")

    # Devices

    def make_effect(self):
        holder, name = self.pick([self.any("track"), self.any("track"), "Main", "A"]), self.name("Effect")
        effect = self.pick(EFFECTS)
        self.add("add_device", holder, name=effect, rename=name, **({"low cut": "80 Hz"} if "EQ" in effect else {}))
        self.made(f"{holder}/{name}", "device")

    def make_instrument(self):
        name, values = self.pick([("Drift", {"LP Freq": "2 kHz"}), ("Operator", {}), ("kick sample", {})])
        self.add("add_device", self.any("midi"), name=name, **values)

    def make_device_edit(self):
        device = self.any("device")
        edits = [step(self.pick(["move", "copy"]), device, to=self.any("track")), step("set", device, on=False)]
        self.steps.append(self.pick(edits))

    def make_rack(self):
        track, name = self.any("track"), self.name("Rack")
        self.add("add_device", track, name="Audio Effect Rack", rename=name)
        self.made(f"{track}/{name}", "device", "rack")

    def make_rack_edit(self):
        rack = self.any("rack")
        chain = step("add_chain", rack, name="Wet", devices=["Reverb"], volume="-3 dB")
        setting = step("set", rack, **self.some(1, {"macros": 4, "variation": "store", "Macro 1": 64}))
        self.steps.append(self.pick([chain, setting]))

    def make_kit(self):
        track, name = self.made(self.name("Beat"), "track", "midi"), self.pick(["Drum Rack", "909 kit"])
        self.add("add_track", name=track)
        self.add("add_device", track, name=name, rename="Kit")
        kit = self.made(f"{track}/Kit", "device", "rack", "kit")
        if name != "Drum Rack":
            self.unread[kit] = set(PADS[:2])
        if self.maybe():
            self.make_pad_edit()

    def make_pad_edit(self):
        kit, note = self.any("kit"), self.pick(PADS)
        pad = f"{kit}/{note}"
        edits = [step("add_device", pad, name=name) for name in ("snare sample", self.wav)] + [step("delete", pad)]
        if note in self.unread.get(kit, PADS):
            setting = step("set", pad, **self.some(1, {"volume": "-3 dB", "mute": True, "choke": 2}))
            copy = step("copy", pad, to=f"{kit}/C#5" if self.maybe() and kit not in self.unread else None)
            edits += [step("add_device", pad, name="Saturator"), setting, copy]
        self.steps.append(self.pick(edits))
        if self.steps[-1]["do"] == "delete":
            self.unread.get(kit, set()).discard(note)

    def make_sample_clip(self):
        track, name = self.any("audio"), self.name("Hit")
        self.add("add_device", track, name="kick sample", rename=name)
        self.made(f"{track}/{name}", "clip", "audio clip")
