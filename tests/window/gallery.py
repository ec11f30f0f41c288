"""Every panel of the window with a conversation in it, on contact sheets: python -m tests.window.gallery FOLDER"""

import argparse
import base64
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from LiveSmith.music.notes import Note
from LiveSmith.music.smf import Track, write_midi
from tests.child_live import child_live
from tests.chromium import launch
from tests.documents.making import beats, pcm, png, wav
from tests.extensions.mcp.serving import connect, toy_site
from tests.providers import Call, Provider, Reply
from tests.studio import plan, step
from tests.window.window import Window

NARROW, WIDE = (340, 760), (1100, 760)
GRIDS = {NARROW: (6, 2, 1), WIDE: (3, 4, 0.6)}
"""A sheet's columns, rows and scale."""
LOOKS = {"en": [("dark", NARROW), ("light", WIDE)], "zh": [("light", NARROW), ("dark", WIDE)]}
RIFF = write_midi([Track("Riff", [Note(60 + n % 5, n / 2, 0.5, 100) for n in range(16)])], 100, (4, 4), 8)
ANSWER = """The Set is in **C minor**, and the bass leaves room for more.

| Section | Bars | Energy |
|---|---|---|
| Verse | 1-16 | low |
| Chorus | 17-32 | high |

1. Open the filter on `Pad` over eight bars.
2. Drop the kick for the last two beats."""


class Stage:
    """Finds controls by their place in the catalogue, so that a scene plays in either language."""

    def __init__(self, page):
        self.page = page

    def use(self, module, code, argument):
        loaded = f"await import(new URL('{module}.js', document.scripts[0].src))"
        return self.page.evaluate(f"async (given) => {{ const it = {loaded}; return {code}; }}", argument)

    def word(self, path):
        return self.use("strings", "given.split('.').reduce((words, key) => words[key], it.words)", path)

    def go(self, panel, section=None):
        self.use("navigation", "it.go(given[0], {section: given[1]})", [panel, section])
        self.settle()

    def press(self, path):
        self.page.get_by_role("button", name=self.word(path)).filter(visible=True).last.click()

    def click(self, selector):
        self.page.locator(selector).filter(visible=True).first.click()

    def scroll(self, share):
        self.page.locator(".scroller").evaluate("(it, share) => it.scrollTop = share * it.scrollHeight", share)

    def settle(self):
        expect(self.page.locator(".section[aria-busy]")).to_have_count(0)
        self.page.wait_for_timeout(250)


def scenes(stage):
    """Each is a panel, its section, and what is then done there."""
    go, press, click, scroll = stage.go, stage.press, stage.click, stage.scroll
    folds = ("services", "servers", "plugins", "library", "clients", "helper")
    return {
        "chat": lambda: (go(None), scroll(0)),
        "chat-middle": lambda: (go(None), scroll(0.35)),
        "chat-end": lambda: (go(None), scroll(1)),
        "scope": lambda: (go(None), press("scope.label")),
        "model-menu": lambda: (go(None), click(".model-menu button")),
        "excerpt": lambda: (go(None), press("attachments.selectExcerpt")),
        "add-audio": lambda: (go(None), press("importing.title")),
        "add-midi": lambda: (go("artifacts"), click(".page .entry"), click(".page .primary")),
        **{name: lambda name=name: go(name) for name in ("history", "context", "artifacts")},
        "artifact": lambda: (go("artifacts"), click(".page .entry")),
        **{name: lambda name=name: go(name) for name in ("skills", "tools", "agent")},
        "tool": lambda: (go("tools"), stage.page.locator(".chooser select").select_option("look")),
        "continuation": lambda: (go("tools"), press("continuation.setUp")),
        "server": lambda: (go("extensions", "servers"), press("servers.add")),
        "profile": lambda: (go("agent"), click(".profiles .entry button"), click("smith-model summary")),
        **{name: lambda name=name: go("extensions", name) for name in folds},
        **{name: lambda name=name: go(name) for name in ("app", "doctor", "connect")},
    }


def populate(live, provider, window):
    def attach(files):
        given = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
        window.page.locator(".attach input").set_input_files(given)
        expect(window.page.locator(".tray .attachment:not([data-arriving])")).to_have_count(len(files))

    def ask(text, *replies):
        provider.script(*replies)
        window.ask(text)
        expect(window.composer).to_be_empty()

    def saving(**arguments):
        return Reply(calls=[Call("save_artifact", {"reply": "Saved.", **arguments})])

    live.user("select", track="Bass", slot=1)
    attach({"cover.png": png(), "riff.mid": RIFF})
    looks = [Call("look", {"at": at}) for at in ("Bass", "Keys", "Pad")]
    ask("How can the chorus stand out?", Reply(thinking="Look at the parts first.", calls=looks), ANSWER)
    ask("Sketch a tune", saving(name="Sketch", notes="part Tune\n1| C3/4 Eb3 G3/2 | Ab3/1\npart Low\n1| C2/1 | F1/1"))
    ask("A tone higher", saving(name="Sketch", source="a1", script="part Tune\ntranspose +2"))
    ask("Lift the bass", plan(step("edit_notes", "Bass/slot 2", script="transpose +12"), step("set", "Pad", mute=True)))
    window.expect_plan("Waiting for you")
    ask("Then try it with the hats open")
    attach({"Vocal take 3.wav": wav(pcm(beats(4)))})


def shoot(page, name, language, folder):
    for theme, (width, height) in LOOKS[language]:
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=theme)
        page.wait_for_timeout(150)
        page.screenshot(path=folder / f"{language}-{theme}-{width}" / f"{name}.png")
    page.set_viewport_size({"width": NARROW[0], "height": NARROW[1]})


def contact_sheets(page, names, folder):
    page.set_viewport_size({"width": 200, "height": 200})
    for language, looks in LOOKS.items():
        for theme, size in looks:
            look, (columns, rows, scale) = f"{language}-{theme}-{size[0]}", GRIDS[size]
            cells = [
                f'<div>{name}<br><img width="{size[0] * scale:.0f}" src="data:image/png;base64,'
                f'{base64.b64encode((folder / look / f"{name}.png").read_bytes()).decode()}"></div>'
                for name in names
            ]
            style = f"display: grid; grid-template-columns: repeat({columns}, max-content); gap: 6px; background: #888"
            for number, start in enumerate(range(0, len(cells), columns * rows), 1):
                page.set_content(f'<body style="{style}">{"".join(cells[start : start + columns * rows])}')
                page.screenshot(path=(sheet := folder / f"{look}-{number}.png"), full_page=True)
                print(sheet)
            shutil.rmtree(folder / look)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenes", nargs="*", help="only these")
    given = parser.parse_args()
    expect.set_options(timeout=20_000)
    with (
        Provider(models=("fake-model", "other-model")) as provider,
        toy_site() as site,
        child_live() as live,
        sync_playwright() as playwright,
        launch(playwright) as browser,
    ):
        page = browser.new_page(viewport={"width": NARROW[0], "height": NARROW[1]}, reduced_motion="reduce")
        live.use_model("chat", provider.base_url, provider.model, provider.key)
        connect(live, "Chord tools", url=site.url)
        window, stage = Window(page, live.window_url), Stage(page)
        chosen = {name: play for name, play in scenes(stage).items() if name in (given.scenes or [name])}
        empty = [] if given.scenes else [None, "context", "artifacts", "history"]

        def tour(plays):
            for language in ("zh", "en"):
                live.request("settings", language=language)
                expect(page.locator("html")).to_have_attribute("lang", "en" if language == "en" else "zh-Hans")
                expect(page.locator("smith-shell[data-link=online]")).to_be_attached()
                for name, play in plays.items():
                    play()
                    stage.settle()
                    shoot(page, name, language, given.folder)
                    if page.locator("dialog[open], [aria-expanded=true]:not(.run)").count():
                        page.keyboard.press("Escape")
                    page.evaluate("sessionStorage.clear()")
            stage.go(None)

        before = {f"empty-{panel or 'chat'}": lambda panel=panel: stage.go(panel) for panel in empty}
        tour(before)
        populate(live, provider, window)
        tour(chosen)
        contact_sheets(browser.new_page(), [*chosen, *before], given.folder)
        assert window.faults == []


if __name__ == "__main__":
    main()
