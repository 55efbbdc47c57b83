"""Opens the socket that a server listens on."""

import socket

from netmodel.errors import BadInput


def bind(listen: str, option: str = "--listen") -> socket.socket:
    host, _, port = listen.rpartition(":")
    host = host.strip("[]") or "127.0.0.1"
    try:
        return socket.create_server((host, int(port)), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (ValueError, OverflowError):
        raise BadInput(f"{listen} is not HOST:PORT.", hint="Write it as 127.0.0.1:8420.") from None
    except OSError as error:
        raise BadInput(
            f"Cannot listen on {listen}: {error.strerror}.", hint=f"Give {option} another address."
        ) from None
