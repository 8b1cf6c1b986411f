"""Peak memory of the whole service, as the sum of its processes' PSS: python -m tests.bench.box_memory [PHOTO]

PSS shares a library out among all who have it loaded, so run nothing else from the same venv meanwhile. For the same
reason this process loads neither numpy nor OpenCV. The photo, a rendered stack by default, is resized to 12 MP.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.device.running import serving

UNIT = Path(__file__).parents[2] / "systemd/tallycam.service"
LIMIT_MIB = 220
PHONE_SIZE = (4032, 3024)
LENS = {"model": "imx708", "width": 4608, "height": 2592, "focal_px": 3386, "centre_x_px": 2310, "centre_y_px": 1290}
LENS |= {"k1": 0.03, "k2": -0.05, "error_px": 0.5}

fetch = build_opener(ProxyHandler({})).open


def prepare(folder, photo=None):
    import cv2

    from tallycam.pipeline.render import photograph_stack
    from tests.device.camera.pi_double import PiDouble

    bgr = cv2.imread(photo) if photo else photograph_stack(300, size=(2016, 1512)).pixels[..., ::-1]
    cv2.imwrite(f"{folder}/phone.jpg", cv2.resize(bgr, PHONE_SIZE))
    frame = cv2.resize(bgr, (4608, 3456))[432:-432]
    print(json.dumps(PiDouble(Path(folder), [cv2.blur(frame, (9, 1)), frame]).environment))


def held_mib(process_id):
    """For this process and each below it: its PSS, and the part of that which the kernel cannot drop and read again."""
    with suppress(OSError, IndexError):
        rollup = Path(f"/proc/{process_id}/smaps_rollup").read_text()
        yield [int(rollup.split(field)[1].split()[0]) / 1024 for field in ("Pss:", "Pss_Anon:")]
        for task in Path(f"/proc/{process_id}/task").iterdir():
            with suppress(OSError):
                for child_id in (task / "children").read_text().split():
                    yield from held_mib(child_id)


def peaks(process_id, work):
    samples = []
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not working.done():
            samples.append(list(held_mib(process_id)))
            time.sleep(0.002)
        working.result()
    parts = max(([pss for pss, _ in sample] for sample in samples), key=sum)
    anonymous = max(sum(anon for _, anon in sample) for sample in samples)
    return f"{sum(parts):4.0f} MiB ({' + '.join(f'{part:.0f}' for part in parts)}), {anonymous:.0f} of it anonymous"


def main(*photo):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        script = f"import sys, {__spec__.name} as bench; bench.prepare(*sys.argv[1:])"
        environment = json.loads(subprocess.check_output([sys.executable, "-c", script, folder, *photo]))
        environment |= dict(re.findall(r"(MALLOC_\w+)=(\d+)", UNIT.read_text()))
        with serving(folder / "data", "pi", **environment) as (server, service):
            counts = []

            def measured(tally_id):
                while (tally := service.ask(f"/api/tallies/{tally_id}"))["state"] == "queued":
                    time.sleep(0.1)
                counts.append(tally["count"])
                return tally_id

            def upload():
                head = b'--cut\r\nContent-Disposition: form-data; name="photo"; filename="phone.jpg"\r\n\r\n'
                form = head + (folder / "phone.jpg").read_bytes() + b"\r\n--cut--\r\n"
                request = Request(
                    f"{service.url}/api/tallies", form, {"Content-Type": "multipart/form-data; boundary=cut"}
                )
                return json.load(fetch(request))["id"]

            def capture():
                return service.ask("/api/box/capture", {})["id"]

            def calibrated():
                (folder / "data/lens.json").write_text(json.dumps(LENS))
                measured(capture())

            def all_at_once():
                fetch(f"{service.url}/api/tallies/{measured(upload())}/report.pdf").read()
                for tally_id in [take() for _ in range(3) for take in (upload, upload, capture)]:
                    measured(tally_id)

            works = {
                f"a 12 MP upload (limit {LIMIT_MIB})": lambda: measured(upload()),
                "five more, queued": lambda: [measured(tally_id) for tally_id in [upload() for _ in range(5)]],
                "a full-size still from the Module 3 double": lambda: measured(capture()),
                "the same, calibrated": calibrated,
                "a PDF, then stills while uploads are measured": all_at_once,
            }
            for title, work in works.items():
                counts.clear()
                print(f"{title:48}{peaks(server.pid, work)}; counted {counts[-1]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
