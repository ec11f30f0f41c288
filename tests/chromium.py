"""The real browser that tests drive: the computer's own, or else the one that Playwright downloads."""

from LiveSmith.host.browser import find_chromium


def launch(playwright, **options):
    return playwright.chromium.launch(executable_path=find_chromium(), **options)
