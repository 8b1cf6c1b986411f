"""How far the first paper's route may rely on an object's circle, for each form. Sizes are in radii of that circle."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Leeway:
    core: float
    """All within this is the object, whatever its colour."""
    rim: float
    """Nothing within this is a sample of the background."""
    reach: float
    """Nothing beyond this is the object."""
    freedom: float
    """How far a detected circle may grow and move."""
    mask_weight: float
    """How much the watershed follows the binary picture, and not the photo."""
    evidence_weights: tuple[float, ...]
    """The log-odds of an object for each term of GMC-G's evidence, as models/training/gmcg_weights.py prints them."""
    min_radius_share: float = 0.0
    """Of the photo's long side. Any speck on the ground is like a small fish to a cascade."""
    any_colour: bool = False
    """The object may be no lighter in red than the ground, so the cascade also looks at how unusual colours are."""


LEEWAYS = {
    "disc": Leeway(0.8, 1.0, 1.3, 0.1, 0.0, (4.8, -0.4, 0.7, -5.2, -3.6, -0.5)),
    "sphere": Leeway(0.7, 1.1, 1.4, 0.2, 0.1, (5.6, -0.8, 4.0, -6.2, 0.8, -8.2), any_colour=True),
    "tuber": Leeway(0.6, 1.2, 1.9, 0.3, 0.1, (3.2, -2.9, 4.2, -4.8, -4.9, -1.5)),
    "fish": Leeway(0.45, 1.9, 2.4, 1.2, 0.4, (2.8, -0.7, 3.5, -4.5, -0.6, -3.9), 0.025),
}
