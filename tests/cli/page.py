"""Drives headless Chromium over a pipe, on the local pages that page.sh made. Usage: page.py CASE PAGE"""

import json
import os
import pathlib
import subprocess
import sys
import tempfile

FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
         "--window-size=1400,1000", "--remote-debugging-pipe"]


class Browser:
    """One tab. Chromium reads commands from descriptor 3 and answers on 4, each ended by a zero byte."""

    def __init__(self, profile):
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *FLAGS,
             f"--user-data-dir={profile}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.events, self.session, self.count = b"", [], {}, 0
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Network", "Log", "Runtime":
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 16)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        assert self.events[-1].get("method") != "Page.javascriptDialogOpening", "a script from the input ran"
        return self.events[-1]

    def call(self, method, **params):
        self.count += 1
        command = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.count:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=pathlib.Path(path).resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="e.textContent.trim()"):
        return self.value(f"Promise.all([...document.querySelectorAll({selector!r})].map(async e => {expression}))")

    def press(self, selector):
        """Moves the focus there, and presses Enter."""
        self.value(f"document.querySelector({selector!r}).focus()")
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key="Enter", windowsVirtualKeyCode=13, text="\r")

    def choose(self, control, value):
        self.each(control, f"(e.value = {value!r}, e.dispatchEvent(new Event('input', {{bubbles: true}})))")

    def column(self, number):
        return self.each(f"#properties tbody tr:not([hidden]) > :nth-child({number})")

    def names(self):
        return self.each("#properties tbody tr:not([hidden]) summary b")

    def close(self):
        self.process.stdin.close()
        self.process.wait()


def equal(found, wanted):
    assert found == wanted, f"found {found!r}, wanted {wanted!r}"


def is_quiet(browser):
    """No request but for the page itself, no error, and nothing that the policy had to stop."""
    urls = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
    equal([url for url in urls if not url.startswith("data:")], [browser.value("location.href")])
    equal(browser.seen("Log.entryAdded") + browser.seen("Runtime.exceptionThrown"), [])


def sorts(browser):
    first = browser.names()
    equal(first, ["p10", "stuck", "p2", "p9", "q", "wide"])
    for wanted in ["p2", "p9", "p10", "q", "stuck", "wide"], ["wide", "stuck", "q", "p10", "p9", "p2"], first:
        browser.press("#properties th:nth-child(2) button")
        equal(browser.names(), wanted)

    for descending in True, False:
        browser.press("#properties th:nth-child(5) button")
        states = [int(text.replace(",", "")) for text in browser.column(5)]
        equal(states, sorted(states, reverse=descending))
    assert states != sorted(states, key=str), "these numbers sort alike as text"
    browser.press("#properties th:nth-child(5) button")


def filters(browser):
    browser.choose("#verdict", "false")
    equal(browser.names(), ["p10", "stuck", "p2"])
    browser.press("h1 a:last-child")
    equal(browser.names(), ["p2", "p9", "q", "wide"])
    browser.choose("#verdict", "all that do not pass")
    equal(browser.names(), ["p10", "stuck"])
    browser.press("#models tbody tr button")
    equal((browser.names(), browser.each("#shown")), (["p10"], ["1 of 6 shown"]))

    browser.choose("#verdict", "")
    browser.choose("#model", "")
    browser.value("document.getElementById('text').focus()")
    browser.call("Input.insertText", text="GET p9")
    equal(browser.names(), ["p9"])
    browser.choose("#text", "")


def opens(browser):
    pictures = "#properties tbody tr:first-child figure > *"
    equal(browser.each(pictures, "e.checkVisibility()"), [False, False])
    browser.press("#properties tbody summary")
    equal(browser.each(pictures, "e.checkVisibility()"), [True, True])
    equal(browser.each(f"{pictures}[src]", "(e.loading = 'eager', await e.decode(), e.naturalWidth > 100)"), [True])
    tree = browser.each(f"{pictures} text")
    assert all(any(word in text for text in tree) for word in ["left", "right", "2 components"]), tree


def shares_trees(browser, page):
    browser.open(page)
    equal((len(browser.each("svg")), len(browser.each("figure > a"))), (1, 1))
    browser.press("#properties tbody tr:last-child summary")
    browser.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    equal(browser.each("svg", "e.checkVisibility()"), [False, True])


def works(browser, page):
    browser.open(page)
    for step in sorts, filters, opens, is_quiet:
        step(browser)

    papers = set()
    for scheme in "light", "dark":
        browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        papers.add(browser.value("getComputedStyle(document.body).backgroundColor"))
    equal(len(papers), 2)

    browser.call("Emulation.setScriptExecutionDisabled", value=True)
    browser.open(page)
    browser.call("Emulation.setScriptExecutionDisabled", value=False)
    equal((len(browser.names()), browser.each("button"), browser.each("#filters", "e.hidden")), (6, [], [True]))
    opens(browser)


def stays_text(browser, page):
    """The escaping must do alone, so the policy is off at first."""
    for bypassed in True, False:
        browser.call("Page.setBypassCSP", enabled=bypassed)
        browser.open(page)
        browser.each("details", "e.open = true")
        equal(set(browser.each("img", "(e.loading = 'eager', await e.decode(), true)")), {True})
        equal((len(browser.each("script")), browser.each("[onerror], [onload], iframe")), (1, []))
        for selector in "td summary b", "#model option", ".tree text":
            assert any("<script>alert(1)" in text for text in browser.each(selector)), selector
        is_quiet(browser)

    browser.value("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    equal(browser.value("window.ran"), None)


def audit(browser, page):
    browser.call("Page.setBypassCSP", enabled=True)
    browser.open(page)
    assert len(set(browser.column(1))) > 1 and "<b>" in browser.column(3)
    browser.press("#properties tbody summary")
    equal(browser.each("details[open] img", "(e.loading = 'eager', await e.decode(), e.checkVisibility())"), [True])
    browser.choose("#verdict", "unreachable-state")
    equal(browser.names(), ["state 2 is never reached"])
    equal(len(browser.each("script")), 1)
    is_quiet(browser)


def main(case, page):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        os.environ.update(HOME=profile, TMPDIR=profile)
        browser = Browser(profile)
        try:
            {"works": works, "stays-text": stays_text, "shares": shares_trees, "audit": audit}[case](browser, page)
        finally:
            browser.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
