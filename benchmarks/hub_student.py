"""A student without a browser: the requests and kernel messages that JupyterLab's page sends."""

import json
import queue
import random
import threading
import time
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import websocket
from jupyter_client.session import Session
from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)

PATIENCE = 900  # seconds
PAUSE = (2, 8)  # the least and most seconds between one student's clicks
_ATTEMPTS = 3
_PROTOCOL = "v1.kernel.websocket.jupyter.org"
_CLICKABLE = ("CheckboxModel", "ToggleButtonsModel", "ButtonModel")
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Hub:
    folder: Path
    address: str
    token: str

    def home(self, name: str) -> Path:
        return self.folder / name

    def request(self, path: str, body: dict | None = None) -> dict:
        """A GET, or with a body a POST."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(f"http://{self.address}/{path}", data, headers)
        with _DIRECT.open(request, timeout=PATIENCE) as reply:
            return json.loads(reply.read() or "{}")

    def start_server(self, name: str) -> float:
        start = time.perf_counter()
        self.request(f"hub/api/users/{name}", {})
        self.request(f"hub/api/users/{name}/server", {})
        while not self._server(name)["ready"]:
            time.sleep(2)
        return time.perf_counter() - start

    def server_pid(self, name: str) -> int:
        return self._server(name)["state"]["pid"]

    def _server(self, name: str) -> dict:
        return self.request(f"hub/api/users/{name}")["servers"][""]


class Student:
    def __init__(self, hub: Hub, name: str) -> None:
        self.name = name
        self.connections = 0
        self._hub = hub
        self._random = random.Random(name)
        self._session = Session()
        self._inbox: queue.Queue[bytes] = queue.Queue()
        self._widgets: dict[str, dict] = {}  # the state of each, by its comm's ID

    def run_notebook(self, path: str) -> float:
        """Seconds to open a notebook, start its kernel and run every cell."""
        start = time.perf_counter()
        api = f"user/{self.name}/api"
        notebook = self._hub.request(f"{api}/contents/{path}")["content"]
        session = {"path": path, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = self._hub.request(f"{api}/sessions", session)["kernel"]["id"]
        self._connect(f"ws://{self._hub.address}/{api}/kernels/{kernel}/channels")
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                self._send("execute_request", {"code": cell["source"], "silent": False})
        return time.perf_counter() - start

    def click(self) -> float:
        """Seconds until the kernel's last message, for a random click that brings a new picture."""
        while True:
            comm = self._random.choice(self._controls())
            start = time.perf_counter()
            if self._send("comm_msg", {"comm_id": comm, "data": self._press(comm)}):
                return time.perf_counter() - start

    def work(self, seconds: float) -> list[float]:
        """Think and click for a while, and give each click's wait."""
        end = time.monotonic() + seconds
        waits = []
        while time.monotonic() < end:
            time.sleep(self._random.uniform(*PAUSE))
            waits.append(self.click())
        return waits

    def _connect(self, url: str) -> None:
        """Like the page, connect again if the server hangs up before the kernel has answered."""
        for _ in range(_ATTEMPTS):
            self.connections += 1
            self._socket = websocket.create_connection(
                f"{url}?session_id={self.name}",
                header={"Authorization": f"token {self._hub.token}"},
                subprotocols=[_PROTOCOL],
                http_no_proxy=["127.0.0.1"],
                skip_utf8_validation=True,
                timeout=PATIENCE,
            )
            threading.Thread(target=self._listen, daemon=True).start()
            with suppress(ConnectionError):
                self._send("kernel_info_request", {})
                return
        raise ConnectionError(f"The kernel of {self.name} never answered.")

    def _listen(self) -> None:
        """Read all the time, since the server drops a socket that doesn't answer its pings."""
        with suppress(websocket.WebSocketConnectionClosedException, ConnectionError):
            while message := self._socket.recv():
                self._inbox.put(message)
        self._inbox.put(b"")

    def _controls(self) -> list[str]:
        return [
            comm
            for comm, state in self._widgets.items()
            if state["_model_name"] in _CLICKABLE and not state["disabled"]
        ]

    def _press(self, comm: str) -> dict:
        state = self._widgets[comm]
        if state["_model_name"] == "ButtonModel":
            return {"method": "custom", "content": {"event": "click"}}
        if state["_model_name"] == "CheckboxModel":
            change = {"value": not state["value"]}
        else:
            change = {"index": self._random.randrange(len(state["_options_labels"]))}
        state.update(change)
        return {"method": "update", "state": change, "buffer_paths": []}

    def _send(self, kind: str, content: dict) -> bool:
        """Send a message and wait until the kernel is idle again. True if a picture came."""
        message = self._session.msg(kind, content)
        self._socket.send_binary(serialize_msg_to_ws_v1(message, "shell", self._session.pack))
        picture_came = False
        while True:
            received = self._inbox.get(timeout=PATIENCE)
            if not received:
                raise ConnectionError(f"The server of {self.name} closed the connection.")
            _, parts = deserialize_msg_from_ws_v1(received)
            header, parent, _, reply = map(json.loads, parts[:4])
            picture_came = picture_came or b"<svg" in parts[3]
            self._note(header["msg_type"], reply)
            if parent.get("msg_id") == message["msg_id"] and reply.get("execution_state") == "idle":
                return picture_came

    def _note(self, kind: str, reply: dict) -> None:
        """Keep the widgets' states up to date, as the page does."""
        if kind == "error":
            raise RuntimeError(f"{reply['ename']}: {reply['evalue']}")
        if kind == "comm_close":
            self._widgets.pop(reply["comm_id"], None)
        elif kind in ("comm_open", "comm_msg"):
            self._widgets.setdefault(reply["comm_id"], {}).update(reply["data"].get("state", {}))
