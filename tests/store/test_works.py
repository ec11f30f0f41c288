from LiveSmith.store.works import Catalogue, Version


def test_stems_take_no_version_number_and_midi_never_joins_an_audio_work():
    catalogue, rows = Catalogue(), []

    def add(kind, beside="", stem=""):
        ref = catalogue.next_ref(kind, beside, bool(stem))
        rows.append(Version(ref, kind, "Song", f"{ref}.wav", 1, 0, stem=stem).row)
        catalogue.follow({"saved": rows})
        return ref

    assert [add("audio"), add("audio", "a1.v1", "vocals"), add("audio", "a1")] == ["a1.v1", "a1.s1", "a1.v2"]
    assert [add("midi", "a1.v2"), add("audio", "f1", "bass"), add("audio", "a3", "drums")] == [
        "a2.v1",
        "a3.s1",
        "a3.s2",
    ]
    assert [work.default().ref for work in catalogue.works.values()] == ["a1.v2", "a2.v1", "a3.s1"]
