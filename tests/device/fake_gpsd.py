import json
import socket


def fix(second, mode=3, lat=61.5, lon=23.75):
    return {"class": "TPV", "mode": mode, "lat": lat, "lon": lon, "time": f"2090-06-01T10:00:{second:02}.000Z"}


class FakeGpsd:
    def __init__(self):
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(60)
        self.port = self._server.getsockname()[1]

    def report(self, *reports):
        """Serve one client, and hang up."""
        with self._server.accept()[0] as link, link.makefile("rb") as lines:
            assert lines.readline() == b'?WATCH={"enable":true,"json":true};\n'
            link.sendall(b"".join((r if isinstance(r, bytes) else json.dumps(r).encode()) + b"\r\n" for r in reports))
            link.shutdown(socket.SHUT_WR)
            lines.read()

    def close(self):
        self._server.close()
