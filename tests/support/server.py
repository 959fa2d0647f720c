"""A real server on loopback, and a client that speaks to it as a page does."""

import base64
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import requests

ROOT = Path(__file__).parents[2]
PASSWORDS = {"analyst": "analyst-password", "member": "member-password"}
SECURED = {f"SHORTLIST_{role.upper()}_PASSWORD": password for role, password in PASSWORDS.items()}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_healthy(url, process):
    for _ in range(600):
        assert process.poll() is None, "the server stopped"
        try:
            if requests.get(f"{url}health", timeout=10).text == "OK":
                return
        except requests.ConnectionError, requests.Timeout:  # Gunicorn listens before its workers start
            time.sleep(0.05)
    raise TimeoutError(url)


@contextmanager
def serving(environment=None, port=None, workers=None, checkout=ROOT, **popen):
    """Yields the address and the process: `python app.py serve`, or gunicorn if `workers` is given."""
    port, environment = port or free_port(), os.environ | (environment or {})
    command = ["app.py", "serve", "--port", str(port)]
    if workers:
        command = [
            "-m",
            "gunicorn",
            "-c",
            "python:components.gunicorn",
            "-b",
            f"127.0.0.1:{port}",
            "-w",
            str(workers),
            "app:server",
        ]
    process = subprocess.Popen(
        [sys.executable, *command], cwd=checkout, env=environment, stdout=subprocess.DEVNULL, **popen
    )
    url = f"http://127.0.0.1:{port}{environment.get('SHORTLIST_PREFIX', '/')}"
    try:
        wait_until_healthy(url, process)
        yield url, process
    finally:
        process.terminate()
        process.wait(40)


def text_of(children):
    """What a reader sees of some components."""
    if isinstance(children, dict):
        return text_of(children["props"].get("children"))
    return "".join(map(text_of, children)) if isinstance(children, list) else children or ""


class Client:
    def __init__(self, url, role=None, password=None):
        self.url, self.session = url, requests.Session()
        if role:
            self.session.post(
                f"{url}sign-in", {"name": f"Test {role}", "password": password or PASSWORDS[role]}
            ).raise_for_status()
        self.session.get(url).raise_for_status()
        self.callbacks = [
            each
            for each in self.session.get(f"{url}_dash-dependencies").json()
            if not each["clientside_function"]
        ]

    def call(self, trigger, values, output=""):
        """Runs the callback that `trigger` starts. `values` maps a component's id to its property's value."""

        def is_trigger(each):
            return each["id"] == trigger

        callback = next(
            each
            for each in self.callbacks
            if any(map(is_trigger, each["inputs"])) and output in each["output"]
        )

        def filled(each):
            if each["id"].startswith("{"):
                return []
            return each | {"value": values.get(f"{each['id']}.{each['property']}", values.get(each["id"]))}

        outputs = [
            dict(zip(("id", "property"), each.split("."), strict=False))
            for each in callback["output"].strip(".").split("...")
        ]
        changed = next(each["property"] for each in callback["inputs"] if is_trigger(each))
        body = {
            "output": callback["output"],
            "outputs": (
                []
                if callback["no_output"]
                else outputs
                if callback["output"].startswith("..")
                else outputs[0]
            ),
            "inputs": [filled(each) for each in callback["inputs"]],
            "state": [filled(each) for each in callback["state"]],
            "changedPropIds": [f"{trigger}.{changed}"],
        }
        return self.session.post(f"{self.url}_dash-update-component", json=body, timeout=300)

    def page(self, path="", search=""):
        pathname = "/" + self.url.split("/", 3)[3] + path
        return self.call("asked", {"asked": {"path": pathname, "query": search.lstrip("?")}})

    def key(self):
        """Of the data in use, as a view carries it."""
        return self.page().json()["response"]["opened-view"]["data"]["data"]

    def press(self, action, **press):
        return self.call(action, {action: press})

    def upload(self, content, name="records.csv"):
        """If asked about cash, it answers that the returns are already in excess of it."""
        contents = "data:text/csv;base64," + base64.b64encode(content).decode()
        answer = self.call("file", {"file": {"files": [{"name": name, "contents": contents}], "path": "/"}})
        if "no cash series" not in answer.text:
            return answer
        choice = {"draft": re.search(r"draft=(\w+)", answer.text)[1], "changes": {"cash": "excess"}}
        return self.press("answer", choice=choice)

    def save(self, name, view=None):
        return self.press("save", view=view or {}, fields={"name": name}, choice={})

    def saved_view(self, name, view=None):
        return self.save(name, view).json()["sideUpdate"]["redraw"]["data"]["view"]

    def delete(self, token):
        return self.press("delete", choice=token)

    def draw(self, view):
        return self.session.post(f"{self.url}drawing/review", json=view, timeout=300)

    def headline(self, view=None):
        return text_of(self.draw(view or {}).json()["texts"]["headline"])
