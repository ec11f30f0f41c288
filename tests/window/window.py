"""The window in a real browser, found by what a user sees or a screen reader says."""

import re
from pathlib import Path

from playwright.sync_api import expect

AXE = Path(__file__).parent.parent / "javascript" / "node_modules" / "axe-core" / "axe.min.js"


class Window:
    def __init__(self, page, url):
        self.page, self.origin = page, url.partition("#")[0]
        self.faults = []
        self._listeners = {"request": self._requested, "console": self._logged, "pageerror": self._threw}
        for event, listener in self._listeners.items():
            page.on(event, listener)
        page.goto(url)
        self.keyboard = page.keyboard
        self.composer = page.get_by_role("textbox", name="Message")
        self.log = page.get_by_role("log")
        self.context = page.get_by_role("group", name="Selected in Live")
        self.card = page.locator("smith-plan:visible").last
        self.alert = page.get_by_role("alert").filter(has_text=re.compile(r"\S"))

    def close(self):
        """Leaves the page as new, for the next test."""
        self.page.evaluate("localStorage.clear(); sessionStorage.clear()")
        self.page.goto("about:blank")
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)

    def _threw(self, error):
        self.faults.append(error.stack)

    def _requested(self, request):
        is_launcher = request.is_navigation_request() and request.url.startswith("file:")
        if not request.url.removeprefix("blob:").startswith(self.origin) and not is_launcher:
            self.faults.append(f"A request left for {request.url}")

    def _logged(self, message):
        # The browser itself logs each command that the product refuses, and each look for a Live that is gone.
        refusal = message.text.startswith("Failed to load resource") and "/api/" in message.location["url"]
        if message.type in ("error", "warning") and (not refusal or "status of 500" in message.text):
            self.faults.append(message.text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def text(self, text):
        return self.page.get_by_text(text).filter(visible=True).first

    def open_tab(self, tab, fold=None):
        """One of the Inspector's, and on Extensions one of its folds. Returns the panel, or the fold."""
        panel = self.page.get_by_role("region", name="Inspector")
        opener = self.page.locator("header").get_by_role(
            "button", name="Settings" if tab in ("Agent", "Extensions", "App") else "Inspector"
        )
        if opener.get_attribute("aria-pressed") != "true":
            opener.click()
        panel.get_by_role("navigation").get_by_role("button", name=tab, exact=True).click()
        if fold:
            panel = panel.get_by_role("group", name=fold, exact=True)
            panel.locator("summary").first.click()
        return panel

    def expect_accessible(self):
        """axe-core finds nothing serious in what is on show."""
        expect(self.page.locator(".section[aria-busy]")).to_have_count(0)
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text("utf-8"))
        found = self.page.evaluate("axe.run({resultTypes: ['violations'], preload: false, iframes: false})")
        serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
        assert [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]] == []

    def ask(self, text="Please do it"):
        self.composer.fill(text)
        self.composer.press("Enter")

    def expect_plan(self, state):
        expect(self.card.locator("summary .state")).to_have_text(state)

    def expect_idle(self):
        expect(self.button("Send")).to_be_visible()

    def tab_to(self, target, key="Tab"):
        for _ in range(30):
            if target.evaluate("element => element.matches(':focus-visible')"):
                return
            self.keyboard.press(key)
        raise AssertionError(f"{key} never reached {target}")

    def enter_server(self, base_url, protocol, key):
        self.field("Provider").select_option(label="Custom server…")
        self.field("Server URL").fill(base_url)
        self.field("Protocol").select_option(protocol)
        self.field("API key").fill(key)
        self.button("Continue").click()
