"""`tallycam serve`"""

import sys
from pathlib import Path

import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets phones in, once they are paired.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@click.option("--data", type=click.Path(file_okay=False, path_type=Path), help="The folder of tallies and settings.")
@click.option("--camera", metavar="auto|pi|usb|folder:DIR|none", help="In place of the one in the settings.")
@click.option("--name", "names", multiple=True, help="A further host name to answer to; may repeat.")
def command(host: str, port: int, data: Path | None, camera: str | None, names: tuple[str, ...]) -> None:
    """Serve the field page and its API."""
    import logging
    import os
    import signal
    from contextlib import closing

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The server's sums are small, and each thread costs memory.
    from ..device.box import Box
    from ..device.settings import data_dir
    from ..device.store import Store
    from ..device.worker import Worker
    from ..web import box as box_routes
    from ..web import create_app
    from ..web.pairing import Pairing
    from ..web.server import listen

    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(Store(data_dir(data))) as store:
        worker, box, pairing = Worker(store), Box(store, camera), Pairing(store.data_dir)
        app = create_app(store, worker, pairing, [box_routes.blueprint(box)], (host, *names), box.place)
        server = listen(app, host, port)
        url = f"http://{f'[{host}]' if ':' in host else host}:{server.effective_port}"
        with worker:
            try:
                box.start(url, lambda: worker.healthy)
                _greet(url, store.data_dir, None if host in ("127.0.0.1", "localhost", "::1") else pairing.pin)
                server.run()
            finally:
                box.stop()


def _greet(url: str, data_dir: Path, pin: str | None) -> None:
    click.echo(f"tallycam is at {url}, with its tallies in {data_dir}. Stop it with Ctrl-C.")
    if pin is None:
        click.echo("To use it from a phone, start it with --host 0.0.0.0.")
    elif sys.stdout.isatty():
        click.echo(f"On a phone, open this computer's address and enter the PIN {pin[:4]} {pin[4:]}.")
    else:  # A service's output goes to a log that others may read.
        click.echo("`tallycam card` gives the PIN that pairs a phone.")
