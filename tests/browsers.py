"""Fixtures that run a test in Debian's Chromium and Firefox. Each starts once, when first used."""

import functools
import shutil
from pathlib import Path

import pytest

HOSTILE = "</script><script>document.title='run'</script><img/src=x/onerror=alert(1)>"
PROGRAMS = {"chromium": ["chromium"], "firefox": ["firefox-esr", "firefox"]}
PATIENCE = 120_000  # milliseconds, for a loaded machine
# Starting a process for each page would take most of the tests' time.
FEW_PROCESSES = {
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.ipc.keepProcessesAlive.web": 1,
    "dom.ipc.keepProcessesAlive.file": 1,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
}
only_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
"""For a test that emulates print or dark mode, which Firefox's protocol cannot yet do."""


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
                return playwright.chromium.launch(executable_path=path)
            # This channel drives an ordinary Firefox, through WebDriver BiDi.
            return playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, firefox_user_prefs=FEW_PROCESSES
            )

        yield launched


@pytest.fixture(params=list(PROGRAMS))
def browser(request, launch):
    return launch(request.param)


@pytest.fixture
def visit(browser):
    """Opens a file or an address in a new tab, at 1280 by 800. A test's tabs share their storage.

    The test fails on a script error, or if a page asks for anything from elsewhere.
    """
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.set_default_timeout(PATIENCE)

    def open_page(place):
        name, mark, fragment = str(place).partition("#")
        url = name if name.startswith("http:") else Path(name).resolve().as_uri()
        own = url, "blob:", "data:"
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        page.goto(url + mark + fragment)
        return page

    yield open_page
    context.close()
    assert not faults
