"""Which USB cameras are plugged in, read from the kernel without opening any."""

from dataclasses import dataclass
from pathlib import Path

from ..board import read_fact

VIDEO_CLASS_DIR = Path("/sys/class/video4linux")


@dataclass(frozen=True)
class UsbDevice:
    name: str
    path: Path


def usb_cameras() -> list[UsbDevice]:
    """A Pi's codecs and camera port are video devices too, and each USB camera has a second one for metadata."""
    return [
        UsbDevice(read_fact(node / "name"), Path("/dev") / node.name)
        for node in sorted(VIDEO_CLASS_DIR.glob("video*"))
        if (node / "device/driver").resolve().name == "uvcvideo" and read_fact(node / "index") == "0"
    ]
