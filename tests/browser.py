"""Headless Chromium, driven through the DevTools protocol over a pair of pipes."""

import json
import os
import select
import shutil
import subprocess
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
FLAGS = [
    "--headless",
    "--no-sandbox",  # it cannot start as root with one, and it opens only our own pages
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]
PATIENCE_SECONDS = 60
KEY_CODES = {
    "Tab": 9,
    "Enter": 13,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}


class Browser:
    """One tab. `errors` holds what its current page threw or logged, and `requests` its URLs."""

    def __init__(self, process):
        self.process = process
        self.unread = b""
        self.calls = 0
        self.events = []
        self.session = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)
            assert ready, "Chromium did not answer"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium exited"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    @property
    def errors(self):
        return self.seen("Runtime.exceptionThrown", "Log.entryAdded")

    @property
    def requests(self):
        return [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")]

    def resize(self, width, height=1000):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.wait_for_paint()

    def wait_for_paint(self):
        self.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def prefer(self, theme):
        feature = {"name": "prefers-color-scheme", "value": theme}
        self.call("Emulation.setEmulatedMedia", features=[feature])

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, script):
        """The script's value for each `node` that matches."""
        nodes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{nodes}.map((node) => {script})")

    def one(self, selector, script):
        (value,) = self.each(selector, script)
        return value

    def texts(self, selector):
        return [text.strip() for text in self.each(selector, "node.textContent")]

    def text(self, selector):
        return self.one(selector, "node.textContent").strip()

    def click(self, selector):
        """With the mouse, on the middle of the node."""
        self.one(selector, "node.scrollIntoView({block: 'center'})")
        box = self.one(selector, "node.getBoundingClientRect().toJSON()")
        at = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for action in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=action, button="left", clickCount=1, **at)

    def press(self, *keys):
        for key in keys:
            pressed = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            text = "\r" if key == "Enter" else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **pressed)
            self.call("Input.dispatchKeyEvent", type="keyUp", **pressed)

    def fill(self, selector, text):
        self.one(selector, "(node.focus(), node.select())")
        self.call("Input.insertText", text=text)

    def choose(self, selector, option):
        place = self.texts(f"{selector} option").index(option)
        self.one(
            selector, f"(node.selectedIndex = {place}, node.dispatchEvent(new Event('change')))"
        )


@contextmanager
def chromium(profile):
    # Chromium reads commands from descriptor 3, and answers on 4.
    launch = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    command = [*launch, CHROMIUM, *FLAGS, f"--user-data-dir={profile}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
