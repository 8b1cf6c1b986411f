"""Time and peak memory of tallycam, its peer and GrabCut, in one run, on Linux.

python -m tests.bench.speed [TABLE...] writes docs/results/speed.md. Its photos and the peer's venv are made
once, in build/bench.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import cv2
from PIL import Image

from tallycam.device.reports import Report
from tallycam.device.reports.pdf import tally_pdf
from tallycam.device.reports.workbook import workbook
from tallycam.models import load_kind
from tallycam.pipeline import measure
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.find.route import find
from tallycam.pipeline.find.taps import outline_at
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.render import photograph_stack, photograph_walk
from tallycam.pipeline.rules import Terms
from tests.bench.figures import DOCS, SHARED, write_table
from tests.web.serving import serving

WORK = DOCS.parent / "build" / "bench"
TEST = SHARED / "data" / "test"
BENCHMARK = TEST / "logs-picamera" / "images" / "picamera_3240x2464_8_100.jpg"
SIZES = {0.3: (640, 480), 6: (3000, 2000), 12: (4032, 3024), 48: (8000, 6000)}
STACKS = [(0.3, 1), (0.3, 60), (6, 100), (12, 1), (12, 300), (12, 2000), (48, 500), (48, 5000)]
SAMPLES = {
    "logs": "logs-roadside",
    "apples": "apples-orchard",
    "potatoes": "potatoes-bins",
    "plates": "plates",
}
LOGS = load_kind("logs")
WITH_PEAK = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr))
"""


def median_s(work, runs=5):
    """Warm: the first run is not timed."""
    times_s = []
    for _ in range(runs + 1):
        started = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - started)
    return statistics.median(times_s[1:])


def read_s(photo):
    return median_s(lambda: cv2.imread(str(photo)), 7)


def process(program, *arguments, cores=None):
    """Seconds and peak MiB of a fresh Python."""
    pinned = ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]
    started = time.perf_counter()
    command_line = [*pinned, sys.executable, "-c", WITH_PEAK + program, *map(str, arguments)]
    ran = subprocess.run(command_line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - started, int(ran.stderr.split()[-1]) / 1024


def command(*arguments, cores=None):
    return process("from tallycam.cli import main; main()", "measure", "--json", *arguments, cores=cores)


def stack(megapixels, count):
    file = WORK / f"stack-{megapixels}-{count}.jpg"
    if not file.exists():
        photograph_stack(count, seed=7, size=SIZES[megapixels], marker=count > 1).save(file)
    return file


def peer(job):
    python = WORK / "peer" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", WORK / "peer"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "ultralytics", "onnx", "onnxruntime"], check=True)
    if job != "export" and not (WORK / "peer.onnx").exists():
        peer("export")
    printed = subprocess.check_output([python, Path(__file__).with_name("peer.py"), job, BENCHMARK], cwd=WORK)
    return json.loads(printed.splitlines()[-1])


def rivals():
    grab_cut = (
        "import cv2; bgr = cv2.resize(cv2.imread(sys.argv[1]), (1024, 683));"
        "cv2.grabCut(bgr, None, (100, 30, 824, 630), None, None, 3, cv2.GC_INIT_WITH_RECT)"
    )
    grab_cut_s, grab_cut_mib = process(grab_cut, BENCHMARK)
    costs = {
        "`cv2.imread`": (read_s(BENCHMARK), process("import cv2; cv2.imread(sys.argv[1])", BENCHMARK)[1]),
        "YOLO11n-seg in ONNX Runtime: reading and the forward pass": peer("bare"),
        "YOLO11n-seg through ultralytics, with 150 outlines": peer("whole"),
        "GrabCut, three rounds at 1024 px": (grab_cut_s - process("import cv2")[0], grab_cut_mib),
    }
    for method in LOGS.recipes:
        seconds = median_s(lambda method=method: measure(BENCHMARK, LOGS, options=FindOptions(method)), 15)
        costs[f"**tallycam, {method}**"] = seconds, command(BENCHMARK, "--method", method)[1]
    unit_s = costs["`cv2.imread`"][0]
    rows = ((name, f"{1000 * s:.0f}", f"{s / unit_s:.1f}", f"{mib:.0f}") for name, (s, mib) in costs.items())
    return [("The benchmark photo", "ms", "Reads", "Peak MiB"), *rows]


def stages():
    steps = ["read", "detect", "verify", "segment", "separate", "refine", "select", "markers", "finish", "measure"]
    rows, unit_s, threads = [], read_s(BENCHMARK), cv2.getNumThreads()
    for method in LOGS.recipes:
        for cores in (2, 1):
            cv2.setNumThreads(cores)
            kind = replace(LOGS, version=f"on {cores}")  # A net keeps the threads that it was loaded with.
            runs = [measure(BENCHMARK, kind, options=FindOptions(method)).seconds for _ in range(9)]
            reads = (statistics.median(run.get(step, 0) for run in runs) / unit_s for step in [*steps, "total"])
            rows.append((method, cores, *(f"{value:.2f}" if value else "" for value in reads)))
    cv2.setNumThreads(threads)
    return [("Reads", "Cores", *steps, "total"), *rows]


def sizes():
    rows = []
    for megapixels, count in STACKS:
        photo, cells = stack(megapixels, count), []
        for method in LOGS.recipes:
            options = FindOptions(method)
            seconds = median_s(lambda photo=photo, options=options: measure(photo, LOGS, options=options), 3)
            cells += [f"{1000 * seconds:.0f}", f"{command(photo, '--method', method)[1]:.0f}"]
        found = measure(photo, LOGS).count
        rows.append((megapixels, count, found, f"{1000 * read_s(photo):.0f}", *cells))
    return [("MP", "Logs", "Counted", "A read, ms", "auto, ms", "Peak MiB", "classic, ms", "Peak MiB"), *rows]


def kinds():
    def ms(photos, kind, method="auto"):
        if method not in kind.recipes:
            return "–"
        seconds = median_s(lambda: [measure(photo, kind, options=FindOptions(method)) for photo in photos], 2)
        return f"{1000 * seconds / len(photos):.0f}"

    rows = []
    for name, folder in SAMPLES.items():
        kind, photos = load_kind(name), sorted((TEST / folder / "images").iterdir())[:5]
        large = WORK / f"{name}-12.jpg"
        Image.open(photos[0]).resize(SIZES[12]).save(large, quality=90)
        peaks = [f"{command(large, '--kind', name, '--method', method)[1]:.0f}" for method in kind.recipes]
        rows.append((name, folder, ms(photos, kind), ms(photos, kind, "classic"), ms([large], kind), " / ".join(peaks)))
    return [("Kind", "Photos", "auto, ms", "classic, ms", "auto at 12 MP, ms", "Peak MiB at 12 MP"), *rows]


def upload_s(photo):
    """From the upload's start to the result, and the upload alone."""
    head = b'--cut\r\nContent-Disposition: form-data; name="photo"; filename="a.jpg"\r\n\r\n'
    form, fetch = head + photo.read_bytes() + b"\r\n--cut--\r\n", build_opener(ProxyHandler({})).open
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as service:
        url, times_s = f"{service.url}/api/tallies", []
        for _ in range(12):
            started = time.perf_counter()
            tally = json.load(fetch(Request(url, form, {"Content-Type": "multipart/form-data; boundary=cut"})))
            sent = time.perf_counter()
            fetch(f"{url}/{tally['id']}?wait=20").read()
            times_s.append((time.perf_counter() - started, sent - started))
    return [statistics.median(each) for each in zip(*times_s[2:], strict=True)]


def interfaces():
    imports_s = min(process("import cv2, numpy, ai_edge_litert.interpreter")[0] for _ in range(5))
    cold_s = min(command(BENCHMARK)[0] for _ in range(5))
    library_s, (page_s, transfer_s) = median_s(lambda: measure(BENCHMARK, LOGS), 15), upload_s(BENCHMARK)
    return [
        ("Case", "Result"),
        ("A cold `tallycam measure`, beyond importing cv2, numpy and LiteRT", f"{cold_s - imports_s:.2f} s"),
        ("Upload to result, less the upload", f"{(page_s - transfer_s) / library_s:.2f} times the library call"),
        ("The upload, until the photo is safe on disk", f"{1000 * transfer_s:.0f} ms"),
    ]


def enlarged(folder, megapixels):
    file, image = WORK / f"{folder}-{megapixels}.jpg", Image.open(min((TEST / folder / "images").iterdir()))
    zoom = (megapixels * 1e6 / image.width / image.height) ** 0.5
    image.resize((round(zoom * image.width), round(zoom * image.height))).save(file, quality=90)
    return file


def prompted():
    unit_s, anything = read_s(BENCHMARK), load_kind("any")

    def row(name, work, *arguments):
        seconds = median_s(work, 3)
        return (
            name,
            f"{1000 * seconds:.0f}",
            f"{seconds / unit_s:.1f}",
            f"{command(*arguments)[1]:.0f}" if arguments else "",
        )

    yield "Case", "ms", "Reads", "Peak MiB at 12 MP"
    for name, folder in (("One fish", "fish-deck"), ("A crate of fish", "fish-crates")):
        work = partial(measure, enlarged(folder, 6), load_kind("fish"))
        yield row(f"{name}, at 6 MP", work, enlarged(folder, 12), "--kind", "fish")
    photo = Photo.read(BENCHMARK)
    logs = find(photo, LOGS).objects
    taps = tuple(tuple(found.centre) for found in logs[40:50])
    work = partial(measure, BENCHMARK, anything, options=FindOptions(examples=taps[:1]))
    yield row("The benchmark photo, from one example", work, stack(12, 300), "--kind", "any")
    yield row("A further example there", partial(find, photo, anything, FindOptions(examples=taps[:2])))
    fresh, others = iter(taps), (*logs[:40], *logs[50:])
    yield row("A tap on a missed log there", lambda: outline_at(photo, LOGS, next(fresh), others))
    again = partial(outline_at, Photo.read(BENCHMARK), LOGS, taps[0], others)
    yield row("A further tap in the same place", again)


def batches():
    (one_s, one_mib), (two_s, two_mib) = (command(*[BENCHMARK] * 200, "--jobs", n, cores=n) for n in (1, 2))
    mixed = sorted((TEST / "logs-roadside" / "images").iterdir())[:19] + [BENCHMARK]
    few_mib, many_mib = (command(*mixed * rounds)[1] for rounds in (1, 50))
    walk = WORK / "walk"
    if not walk.exists():
        walk.mkdir()
        for number, shot in enumerate(photograph_walk(60)):
            shot.save(walk / f"{number:03}.jpg")
    photos = sorted(walk.iterdir())
    sweeps = [(len(part), *command(*part, "--sweep")) for part in (photos[:5], photos)]
    return [
        ("Case", "Result"),
        ("200 photos on one core", f"{one_s:.1f} s, {one_mib:.0f} MiB"),
        ("The same with `--jobs 2`", f"{one_s / two_s:.2f} times as fast; {two_mib:.0f} MiB in the first process"),
        ("Peak after 20 photos, and after 1,000", f"{few_mib:.0f} and {many_mib:.0f} MiB"),
        *((f"A sweep of {count} photos, cold", f"{seconds:.1f} s, {mib:.0f} MiB") for count, seconds, mib in sweeps),
    ]


def reports():
    rows = []
    for megapixels, count in ((6, 100), (12, 2000), (48, 5000)):
        photo = stack(megapixels, count)
        result = measure(photo, LOGS, Terms(length_m=4, price=80))
        report = Report(result, photos=[photo])
        writers = (
            lambda r=result: json.dumps(r.to_json()),
            lambda r=report: workbook([r]),
            lambda r=report: tally_pdf(r),
        )
        with tempfile.TemporaryDirectory() as out:
            seconds, mib = command(photo, "--length", 4, "--out", out)
        rows.append(
            (count, *(f"{1000 * median_s(write, 1):.0f}" for write in writers), f"{seconds:.1f} s, {mib:.0f} MiB")
        )
    return [("Logs", "JSON, ms", "Workbook, ms", "PDF, ms", "Cold, with `--out`: picture, CSV and both"), *rows]


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    for table in (rivals, stages, sizes, kinds, interfaces, prompted, batches, reports):
        if table.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            write_table(DOCS / "results" / "speed.md", table.__name__, table())
