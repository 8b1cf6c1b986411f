import numpy as np

from tallycam.models.training.tap_weights import fit_weights


def test_a_telling_cue_gets_the_weight_and_noise_none():
    rng = np.random.default_rng(0)
    ious = rng.uniform(0.2, 0.95, (200, 20))
    weights = fit_weights([({"miss": 1 - row, "noise": rng.uniform(0, 1, 20)}, row) for row in ious])
    assert weights["miss"] < -10
    assert abs(weights["noise"]) < 0.3
