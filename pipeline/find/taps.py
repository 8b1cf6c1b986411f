"""Tap to add: outlining the object under a point."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry import Point
from ..kind import Kind
from ..objects import Found
from ..photo import Photo
from .neighbours import Neighbours
from .sbgc import outline_at
from .scene import Scene
from .whole import completed


def added(photo: Photo, kind: Kind, point: Point, neighbours: Sequence[Found], *, use_net: bool = True) -> Found:
    return completed([outline_at(photo, kind, point, neighbours, use_net=use_net)], kind, photo.info, neighbours)[0]


def add_tapped(scene: Scene) -> Scene:
    """A point on an object that is outlined already adds none, and brings a stray back into the count."""
    objects = list(scene.objects)
    for point in scene.options.add:
        if under := Neighbours(objects).holding(np.array(point)):
            objects[objects.index(under[0])] = replace(under[0], stray=False)
        else:
            counted = [found for found in objects if not found.stray]
            objects.append(added(scene.photo, scene.kind, point, counted, use_net=scene.options.method != "classic"))
    return replace(scene, objects=tuple(objects))
