"""Fish whose skins no net has seen."""

from dataclasses import replace

import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.models.training.data import props
from tallycam.models.training.data.canvas import Pose
from tallycam.models.training.data.fish_sprites import fish_sprite, landmarks, skins, species
from tallycam.models.training.data.heap import Heap
from tallycam.models.training.data.scenes import on_the_ground
from tallycam.pipeline import measure
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.geometry import path_length
from tallycam.pipeline.find.midline import through_landmarks
from tallycam.pipeline.find.route import find
from tallycam.pipeline.find.taps import outline_at
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.scale import Ruler, ScaleSources

FISH, LENGTH_PX = load_kind("fish"), 520


def on_a_board(shared, seed, bend_rad=0.0, label_at=None, x=400):
    """One fish, and maybe a label across it, so far along it."""
    rng, known = np.random.default_rng(seed), skins(shared / "data" / "train", held_out=True)
    kind = species(rng, [skin for skin in known if skin.source.startswith("fish_")])
    sprite = fish_sprite(rng, replace(kind, width_share=0.24, fin_opacity=1, fin_colour=np.ones(3)), LENGTH_PX)
    heap = Heap(rng, rng.normal((40, 80, 150), 3, (600, 800, 3)))
    pose = Pose(x, 300, LENGTH_PX, rng.uniform(-0.3, 0.3) + np.pi * (seed % 2), 1, bend_rad)
    heap.lay(sprite, pose, 0, (3, 3))
    if label_at is not None:
        (middle,) = pose.placed(np.array([[(label_at - 0.5) * LENGTH_PX, 0]]))
        heap.lay(replace(props.label(rng, 230), opacity=1.0), Pose(*middle, 1, np.pi / 2), None, (200, 200), flat=True)
    return heap.labelled(), sprite.landmarks


@pytest.mark.parametrize(("seed", "bend_rad"), [(0, 0), (1, 0.9), (2, -0.9), (3, 0.4)])
def test_snout_fork_and_tail_tip_are_found_and_lengths_follow_the_bend(shared, seed, bend_rad):
    scene, straight = on_a_board(shared, seed, bend_rad)
    millimetres = ScaleSources(ruler=Ruler((0, 300), (800, 300), 800))
    (told,) = measure(Photo.of(scene.rgb), FISH, sources=millimetres).to_json()["objects"]
    found = np.array([told["snout"], told["fork"], told["tail_tip"]])
    assert np.linalg.norm(found - scene.landmarks[0], axis=1).max() < 0.03 * LENGTH_PX
    fork_px, total_px = straight[1:, 0] - straight[0, 0]
    assert path_length(np.array(told["midline"])) == pytest.approx(total_px, rel=0.02)
    assert told["fork_length_mm"] / told["length_mm"] == pytest.approx(fork_px / total_px, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_two_halves_under_a_label_are_one_fish(shared, seed):
    (found,) = find(Photo.of(on_a_board(shared, seed, label_at=0.5)[0].rgb), FISH).objects
    assert (len(found.pieces), found.hidden) == (2, True)
    assert path_length(found.midline) == pytest.approx(LENGTH_PX, rel=0.04)


@pytest.mark.parametrize("hiding", [{"label_at": 0.02}, {"label_at": 0.96}, {"x": 170}])
@pytest.mark.parametrize("seed", range(2))
def test_a_fish_with_an_end_out_of_sight_is_counted_and_not_sized(shared, seed, hiding):
    (found,) = find(Photo.of(on_a_board(shared, seed, **hiding)[0].rgb), FISH).objects
    assert found.whole is None


def test_a_tap_gives_the_whole_fish_with_its_ends(shared):
    scene, _ = on_a_board(shared, 0)
    snout, _, tip = scene.landmarks[0]
    found, _ = outline_at(Photo.of(scene.rgb), FISH, tuple(snout + 0.1 * (tip - snout)))
    assert found.midline[[0, -1]] == pytest.approx(np.array([snout, tip]), abs=0.03 * LENGTH_PX)


@pytest.mark.parametrize("seed", [0, 2, 5])
def test_fish_that_are_laid_out_are_counted_and_measured(shared, seed):
    canvas = on_the_ground(shared / "data" / "train", "fish", seed, held_out=True)
    objects = find(Photo.of(canvas.rgb), FISH).objects
    assert len(objects) == len(canvas.objects)
    lengths_px = [path_length(found.midline) for found in objects]
    assert np.mean(lengths_px) == pytest.approx(np.mean([fish.pose.length_px for fish in canvas.objects]), rel=0.05)


@pytest.mark.parametrize(
    ("end", "fork_x"), [([(100, -15), (88, 0), (100, 15)], 88), ([(96, -8), (100, 0), (96, 8)], 100)]
)
def test_the_fork_of_a_forked_tail_is_its_notch_and_that_of_a_round_one_its_tip(end, fork_x):
    ring = np.array([(0, 0), (30, -14), (80, -4), *end, (80, 4), (30, 14)], float)
    assert landmarks(ring) == pytest.approx(np.array([(0, 0), (fork_x, 0), (100, 0)]), abs=0.5)


@pytest.mark.parametrize("way", [1, -1])
def test_the_midline_runs_from_the_snout_and_the_fork_survives_storing(way):
    rough = np.c_[np.linspace(3, 96, 17), np.zeros(17)][::way]
    line, fork = through_landmarks(rough, *np.array([(0, 0), (90, 1), (100, 0)], float))
    stored = Detection.from_json(replace(Detection.circle(50, 0, 50), midline=line, fork=fork).to_json())
    assert (path_length(stored.midline), stored.fork_share) == pytest.approx((100, 0.9), abs=0.003)


def test_a_fish_kind_of_format_1_is_found_by_the_prompted_net(tmp_path):
    old = (FISH.prompted.parent / "fish" / "kind.toml").read_text().replace('detect = "fish"', 'detect = "net"')
    (tmp_path / "kind.toml").write_text('head = "fish"\n' + old)
    assert load_kind(tmp_path).recipes["auto"] == FISH.recipes["auto"]
