"""Where the site can be opened, for the commands that print links."""

import errno
import re
import socket
from ipaddress import ip_address

from django.conf import settings
from django.urls import reverse

from reviewapp.errors import Refused

DEFAULT_ORIGIN = "http://127.0.0.1:8000"
VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "cni", "bridge")


def claim_port(host: str, port: int) -> tuple[str, int]:
    """The IP address and port to listen on. Granian alone would share a port with its like."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[:2]
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise Refused(
                f"Port {port} is in use. Stop the program that has it, or add --port {port + 1}."
            ) from None
        raise Refused(f"Cannot listen on {host}, port {port}: {error}") from None


def host_names(asked_for: str, listening_on: str) -> list[str]:
    """What others can call this machine, the likeliest first. Nothing is sent to find out."""
    address = ip_address(listening_on)
    names = [] if address.is_loopback else [socket.gethostname(), f"{socket.gethostname()}.local"]
    if not address.is_unspecified:
        named = [asked_for] if re.fullmatch(r"[^:]*[a-zA-Z][^:]*", asked_for) else []
        return [*named, f"[{address}]" if address.version == 6 else str(address), *names]
    import psutil  # most starts do without it

    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.startswith(VIRTUAL_INTERFACES) or ip.is_link_local, str(ip))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
        if not (ip := ip_address(entry.address)).is_loopback
    ]
    return [host for _, host in sorted(found, key=lambda each: each[0])] + names


def remember_origin(origin: str) -> None:
    (settings.DATA_DIR / "last-address").write_text(origin)


def link_to(name: str, *arguments: str) -> str:
    """At the public address, or else where the site was last served."""
    last = settings.DATA_DIR / "last-address"
    if settings.PUBLIC_ADDRESS:
        origin = settings.PUBLIC_ADDRESS.origin
    else:
        origin = last.read_text() if last.exists() else DEFAULT_ORIGIN
    return origin + reverse(name, args=arguments)
