"""What the computer says about itself."""

from pathlib import Path

MODEL_FILE = Path("/proc/device-tree/model")
MEMORY_FILE = Path("/proc/meminfo")


def read_fact(path: Path) -> str:
    """One of the kernel's small files, or nothing where this computer lacks it."""
    try:
        return path.read_text().strip("\0\n ")
    except OSError:
        return ""


def is_raspberry_pi() -> bool:
    return read_fact(MODEL_FILE).startswith("Raspberry Pi")


def memory_mib(field: str) -> int | None:
    """A line of /proc/meminfo, such as MemTotal."""
    lines = dict(line.split(":") for line in read_fact(MEMORY_FILE).splitlines())
    return int(lines[field].split()[0]) // 1024 if field in lines else None
