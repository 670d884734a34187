"""Fixtures that run a test in Debian's Chromium and Firefox. Each starts once, when first used."""

import functools
import shutil
from pathlib import Path
from urllib.parse import urljoin

import pytest

HOSTILE = "</script><script>document.title='run'</script><img/src=x/onerror=alert(1)>"
PROGRAMS = {
    "chromium": ["chromium-headless-shell", "chromium"],  # the first takes much less time
    "firefox": ["firefox-esr", "firefox"],
}
SCREEN = {"width": 1280, "height": 800}
PATIENCE = 120_000  # milliseconds, for a loaded machine
# Starting processes, painting frames and Firefox's own services would take most of the tests' time.
FRUGAL = {
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.keepProcessesAlive.file": 1,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "layout.frame_rate": 15,
    "ui.prefersReducedMotion": 1,
    "browser.translations.enable": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "browser.download.alwaysOpenPanel": False,
    "browser.newtab.preload": False,
    "places.history.enabled": False,
    "reader.parse-on-load.enabled": False,
}
only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
"""For print and dark mode, which cannot be set in Firefox, and where one browser is enough."""


@pytest.fixture(scope="session")
def launch():
    from playwright.sync_api import sync_playwright

    from conftest import need

    with sync_playwright() as playwright:

        @functools.cache
        def launched(name):
            path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
            need(path, f"needs {name} on the PATH")
            if name == "chromium":
                program = playwright.chromium.launch(executable_path=path)
            else:  # this channel drives an ordinary Firefox, through WebDriver BiDi
                program = playwright.firefox.launch(
                    channel="moz-firefox", executable_path=path, firefox_user_prefs=FRUGAL
                )
            context = program.new_context(viewport=SCREEN)
            context.set_default_timeout(PATIENCE)
            return context

        yield launched


@pytest.fixture(params=list(PROGRAMS))
def browser(request, launch):
    return launch(request.param)


@pytest.fixture
def visit(browser):
    """Opens a file or an address in another tab, or in the one given. Tabs share their storage.

    The test fails on a script error, or if a page asks for anything from elsewhere.
    A new tab costs Firefox seconds, so tabs are blanked after a test and used again.
    """
    spare, used, own, faults = list(browser.pages), [], ["about:", "blob:", "data:"], []

    def check(request):
        if not request.url.startswith(tuple(own)):
            faults.append(request.url)

    def fail(error):
        faults.append(error.error)

    def open_page(place, page=None):
        name, mark, fragment = str(place).partition("#")
        address = name if name.startswith("http:") else Path(name).resolve().as_uri()
        own.append(urljoin(address, "/") if name.startswith("http:") else address)
        if page:
            page.goto("about:blank")  # or else the same address would only be reloaded
        else:
            used.append(page := spare.pop(0) if spare else browser.new_page())
        page.goto(address + mark + fragment)
        page.bring_to_front()
        return page

    browser.on("request", check)
    browser.on("weberror", fail)
    yield open_page
    browser.remove_listener("request", check)
    browser.remove_listener("weberror", fail)
    for page in used:
        page.evaluate("location.protocol === 'file:' && localStorage.clear()")
        page.goto("about:blank")
        page.emulate_media(media="null", color_scheme="null")
        if page.viewport_size != SCREEN:
            page.set_viewport_size(SCREEN)
    assert not faults
