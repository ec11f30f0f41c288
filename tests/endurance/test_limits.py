"""docs/limits.md gives the numbers that the code holds."""

import importlib
import re
from operator import attrgetter
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"
UNITS = {"kB": 2**10, "MB": 2**20, "GB": 2**30, "minutes": 60, "hour": 3600}
SOURCES = """\
A message: agent.chat.requests LONGEST_MESSAGE
Messages that wait: agent.chat.follow_ups MOST
A title: agent.desk LONGEST_TITLE
A search of History: api.commands.history LONGEST_QUERY
A request: agent.chat.loop PATIENCE
The creative brief, and Custom Instructions: agent.briefing.writings LONGEST
What `/compact` is to preserve: agent.briefing.compaction LONGEST_WISH
Skills in use: agent.skills.choice MOST_ENABLED
A Skill: agent.skills.skill LONGEST_BODY LONGEST_HEADER LARGEST_FILE
A Skill's name and description: agent.skills.skill LONGEST_ID LONGEST_DESCRIPTION
Imported Skills: agent.skills.library MOST_IMPORTED ROOM
A plan: edits.arguments MOST_ITEMS; edits.plan MOST_CHANGES; edits.notes MOST_NEW_NOTES
Objects that one step names: edits.draft MOST_TARGETS
An address, a name or another one-line argument: edits.arguments LONGEST_LINE; liveset.address LONGEST
Values in one `automate`: edits.actions.automation MOST_VALUES
Repeats in one `bars`: edits.actions.sections MOST_TIMES
Temporary copies of a track: edits.trials MOST_COPIES
Plans that can be reverted: edits.editor KEPT
A text in the notation: music.notation.parser MAX_CHARACTERS
Notes that one text, transform or import makes: music.notes MAX_NOTES
A position: music.time MAX_BARS
A transform: music.transforms MAX_STEPS MAX_CHARACTERS
A chord progression: music.harmony.progression MAX_CHART
An analysis: music.harmony.steps MAX_NOTES; music.harmony.beats MAX_BEATS
Tonal evidence: music.harmony.evidence MAX_STORED_NOTES
Takes: liveset.takes MOST_LANES MOST_CLIPS MOST_EVENTS
Files in a message: agent.attachments.attachment MOST_FILES ALL_FILES
Images: agent.attachments.attachment LARGEST_TO_CONVERT
Attached audio: agent.attachments.attachment LONGEST_SOUND MOST_SOUNDS; store.files LARGEST_UPLOAD
Text read from a file: documents.writing LONGEST; documents.extraction DEADLINE
An Office or OpenDocument file: documents.package MOST_PARTS MOST_EXPANDED
A MIDI file: music.smf.reader LARGEST_FILE MOST_TRACKS MOST_PARTS
Tempo, meter or key changes, markers and lyrics: music.smf.reader MOST_MARKS
Notes that are drawn: music.notes MAX_NOTES; edits.pictures MOST_NOTES
A comparison: music.comparison MOST_NOTES
A conversation's library: agent.library.artifacts MOST_SAVED
MIDI from a model, a tool or clips: music.score MOST_PARTS MOST_NOTES LONGEST_TEXT
Audio from a clip or a Plugin's tool: store.files LARGEST_UPLOAD
A continuation's sources: agent.continuation.setup MOST_SOURCES LONGEST_DIRECTION; music.continuation MOST_NOTES
A continuation's sources: agent.continuation.buffer LARGEST_ARGUMENTS
[Recording](listening.md): edits.actions.record LONGEST MOST_TRACKS
Audio for a model to hear: agent.audio.listening MOST_SOUNDS LONGEST
A continuation's buffer: agent.continuation.setup MOST_SECTIONS MOST_BARS; music.continuation MOST_NOTES
Sources and the previous section, as a file for a tool: music.score MOST_PARTS; music.continuation MOST_NOTES
Measuring: agent.audio.sounds MOST_SOUNDS; helper.audio LONGEST_HOURS MOST_CHANNELS
Melody and chords from audio: agent.audio.hearing LONGEST; helper.jobs.melody LONGEST
Connections to services: extensions.connections MOST_CONNECTIONS
Jobs: agent.jobs.engine MOST_RUNNING MOST_KEPT
Waiting for a job: agent.jobs.course LONGEST_WAIT
Audio that is uploaded for stems: agent.jobs.ordering LARGEST_UPLOAD
A service's result: extensions.audio.transfer LARGEST_RESULT MOST_REDIRECTS
THIRI: extensions.thiri MOST_CHORDS
Profiles: models.profiles MOST_PROFILES; models.saved MOST_MODELS
Tools in a request: models.turn MOST_TOOLS
Images, PDFs and audio in a request: models.media INLINE_BUDGET
Connecting: net.call CONNECT_LIMIT
A model's silence: models.presets LOCAL_IDLE_LIMIT
Waits that a server asks for: models.client LONGEST_WAIT
A reply: models.turn LONGEST_REPLY
A reply: models.stream LARGEST_STREAM LONGEST_STREAM
A reply: net.sse LARGEST_EVENT
A reply: models.client MOST_PAUSES
Signing in: net.oauth PATIENCE
Connections to servers: extensions.connections MOST_CONNECTIONS; extensions.mcp.roster MOST_VALUES LONGEST_VALUE
A server's tools: extensions.mcp.link MOST_TOOLS LARGEST_LIST
One tool's definition: extensions.mcp.tools LARGEST_TOOL
A server's first answer: extensions.mcp.client START
A call: extensions.mcp.servers PATIENCE; extensions.mcp.client LONGEST_CALL
One message from a server: extensions.mcp.transport LARGEST_MESSAGE; extensions.helper.wire LONGEST_LINE
Messages that answer nothing: extensions.mcp.client MOST_CHATTER
A result: agent.outside.results LONGEST_TEXT MOST_FILES
Input that a program has yet to read: helper.children MOST_UNREAD
A program's stderr: helper.children STDERR_KEPT
A program's exit: helper.children GRACE
A ZIP: store.files LARGEST_UPLOAD; extensions.plugins.archive MOST_EXPANDED MOST_ENTRIES
Paths and links in it: extensions.plugins.archive LONGEST_PATH MOST_LINKS
Plugins: extensions.plugins.installed MOST_PLUGINS
Plugins: extensions.plugins.manifest MOST_SKILLS MOST_SERVERS
Plugins: extensions.plugins.parameters MOST_PARAMETERS
A Plugin's JSON file: extensions.plugins.contents LARGEST_TEXT
A parameter's value: extensions.plugins.parameters LONGEST_VALUE
A tool's files: agent.plugins.declaration MOST_FILES
Open interfaces: agent.outside.views MOST_VIEWS
An interface's page: extensions.mcp.apps LARGEST_PAGE MOST_SITES
Its messages: api.commands.apps LARGEST_MESSAGE
Its requests to its server: agent.outside.views MOST_CALLS
MCP clients: api.mcp.clients MOST_CLIENTS KEPT_ITEMS
A client's message: api.mcp.endpoint LARGEST_MESSAGE; api.mcp.classic.beats MOST_NOTES
Calls at once: api.mcp.endpoint MOST_CALLS MOST_CALLS_EACH
A client's plan that waits: api.mcp.terms SILENT_WAIT INFORMED_WAIT LONGEST_WAIT
An HTTP request: net.server Limits.head Limits.body
HTTP connections: net.server Limits.connections
A client's silence: net.server Limits.idle
Events that a window has not read: net.server Limits.backlog
"""
"""A row's first cell, then the modules and constants whose values it gives."""


def test_each_row_gives_its_constants(launch):
    # The helper's modules cannot be imported inside Live, nor most others outside it.
    modules = {name: importlib.import_module(f"LiveSmith.{name}") for name in re.findall(r" (helper\.[\w.]+)", SOURCES)}
    with launch() as live:
        live.state()
        for name in set(re.findall(r"[:;] ([\w.]+)", SOURCES)) - modules.keys():
            modules[name] = importlib.import_module(f"LiveSmith.{name}")
    rows, wrong = re.findall(r"^\| (.+?) \| (.+) \|$", PAGE.read_text(encoding="utf-8"), re.MULTILINE), []
    for label, sources in (line.split(": ") for line in SOURCES.splitlines()):
        (text,) = (text for first, text in rows if first == label)
        found = re.findall(r"(\d[\d,]*) ?(\w*)", text)
        numbers = {int(number.replace(",", "")) * UNITS.get(unit, 1) for number, unit in found}
        for module, *names in map(str.split, sources.split(";")):
            values = {name: attrgetter(name)(modules[module]) for name in names}
            wrong += [f"{label}: {name} is {value}" for name, value in values.items() if value not in numbers]
    assert wrong == []
