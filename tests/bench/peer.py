"""The peer, YOLO11n-seg at 1024 px, on one photo. It runs in a venv of its own, and prints seconds and peak MiB.

Untrained weights cost the same as trained ones.
"""

import json
import os
import re
import sys
import time
from pathlib import Path

SIDE_PX = 1024
OUTLINES = 150


def export(_photo):
    from ultralytics import YOLO

    YOLO("yolo11n-seg.yaml").save("peer.pt")
    YOLO("peer.pt").export(format="onnx", imgsz=(704, SIDE_PX), simplify=False)
    return lambda: None


def bare(photo):
    import cv2
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession("peer.onnx", options)
    return lambda: session.run(None, {"images": cv2.dnn.blobFromImage(cv2.imread(photo), 1 / 255, (SIDE_PX, 704))})


def whole(photo):
    from ultralytics import YOLO

    model = YOLO("peer.pt")
    return lambda: model(photo, imgsz=SIDE_PX, conf=0, max_det=OUTLINES, verbose=False)[0].masks.xy


if __name__ == "__main__":
    os.environ["YOLO_OFFLINE"] = "true"
    work, times_s = {"export": export, "bare": bare, "whole": whole}[sys.argv[1]](sys.argv[2]), []
    for _ in range(8):
        started = time.perf_counter()
        work()
        times_s.append(time.perf_counter() - started)
    peak_kib = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    print(json.dumps([sorted(times_s)[len(times_s) // 2], peak_kib / 1024]))
