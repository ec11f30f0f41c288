import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from LiveSmith.net.call import NetError
from LiveSmith.net.sse import EventStream

STREAM = "\ufeffdata: 低音\u2028é\n\n: hello\n\nevent: x\nid: 1\ndata:a\ndata:  b\n\ndata:\n\ndata: last\n"


@settings(max_examples=60, derandomize=True, database=None)
@given(ending=st.sampled_from(["\n", "\r\n", "\r"]), cuts=st.sets(st.integers(1, 70)))
def test_events_are_the_same_wherever_the_bytes_are_split(ending, cuts):
    data, stream = STREAM.replace("\n", ending).encode(), EventStream()
    edges = [0, *sorted(cuts)]
    pieces = [data[start:end] for start, end in zip(edges, [*edges[1:], None], strict=True)]
    events = [event for piece in pieces for event in stream.feed(piece)]
    assert events + stream.flush() == ["低音\u2028é", "a\n b", "last"]


def test_half_a_line_is_never_an_event():
    stream = EventStream()
    assert stream.feed(b'data: {"a"') + stream.flush() == []


def test_an_event_of_endless_lines_is_refused():
    with pytest.raises(NetError, match="OVERSIZED"):
        EventStream().feed((b"data: " + b"x" * 999 + b"\n") * 5000)
