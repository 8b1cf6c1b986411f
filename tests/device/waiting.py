import time


def until(condition, patience_s=60):
    """The condition's first true value. The patience is long, and only ends a test that has failed."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value
