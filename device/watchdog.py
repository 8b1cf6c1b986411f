"""Telling systemd that the service is up, and stays so. When the word stops, systemd starts it afresh."""

import logging
import os
import re
import socket

logger = logging.getLogger(__name__)


def notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
                link.sendto(state.encode(), socket.MSG_DONTWAIT, re.sub("^@", "\0", address))
        except OSError as error:
            logger.warning("systemd cannot be told %s: %s", state, error)


def period_s() -> float | None:
    """How often to feed the watchdog, so that a few slow answers do no harm. None if there is no watchdog."""
    return int(limit_us) / 1e6 / 6 if (limit_us := os.environ.get("WATCHDOG_USEC")) else None
