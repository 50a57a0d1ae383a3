"""A Jupyter server's connection to the page, without the pause that makes sliders stutter."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once.

    By default, TCP holds a small message back until the one before it is acknowledged, which can
    take 40 ms. A slider sends its next value only after such a message: the kernel's "idle".
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
