"""What the second paper compares itself with. Each takes RGB pixels and gives a mask."""

import cv2
import numpy as np

from tallycam.pipeline.find.mincut import cut_grid

SMOOTHNESS = 30
BINS = 8


def seeded_graph_cut(rgb, inside, outside):
    """Boykov and Jolly: colour histograms of the seeds (N, 2), and links that weaken with contrast."""
    cells = (rgb // (256 // BINS)) @ BINS ** np.arange(3)
    counts = [np.bincount(cells[seeds[:, 1], seeds[:, 0]], minlength=BINS**3) + 0.5 for seeds in (inside, outside)]
    preference = np.log(counts[0] / counts[1])[cells]
    preference[inside[:, 1], inside[:, 0]], preference[outside[:, 1], outside[:, 0]] = 1e6, -1e6
    right, down = ((np.diff(rgb.astype(float), axis=axis) ** 2).sum(axis=2) for axis in (1, 0))
    usual = right.mean() + down.mean()
    return cut_grid(preference, SMOOTHNESS * np.exp(-right / usual), SMOOTHNESS * np.exp(-down / usual))


def grab_cut(rgb, truth):
    """Five rounds of OpenCV's GrabCut, from the true box grown by 5%."""
    left, top, width, height = cv2.boundingRect(truth.view(np.uint8))
    box = (left - width // 40, top - height // 40, width + width // 20, height + height // 20)
    labels = cv2.rectangle(np.full(truth.shape, cv2.GC_BGD, np.uint8), box, cv2.GC_PR_FGD, cv2.FILLED)
    cv2.setRNGSeed(0)
    cv2.grabCut(rgb, labels, None, None, None, 5, cv2.GC_INIT_WITH_MASK)
    return labels == cv2.GC_PR_FGD


def random_seeds(rng, mask, count):
    return rng.choice(np.argwhere(mask)[:, ::-1], count)


def likest_piece(mask, truth):
    """The outer ring of the piece that has most of the truth. It spares a baseline its holes and stray pieces."""
    pieces = cv2.connectedComponents(mask.view(np.uint8))[1]
    best = pieces == np.bincount(pieces[truth & mask], minlength=2).argmax()
    return max(cv2.findContours(best.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)[:, 0]
