"""What the net's outputs mean. Training and detection both read it from here."""

STRIDE_PX = 4
SIDE_MULTIPLE_PX = 32
INPUT_STD = 58.0
PADDING_GREY = 128
OUTPUTS = ("centres", "rays", "maps")

# centres: a logit a head, which peaks at the middle of each object.
HEADS = ("logs", "apples", "potatoes", "any")
# rays: log(length / RAY_UNIT_PX) from a cell's middle to the visible edge, then the same to the whole shape's edge.
RAYS = 24
RAY_UNIT_PX = 16.0
# maps: a logit each for the face of a stack, gaps and all; for the sawn ends in it, even under snow; and for a tree.
# The last tells from the leaves how wide a fruit of the nearest tree would show, on a log scale over NEAR_FRUIT_PX.
MAPS = ("face", "ends", "tree", "near_fruit")
FACE, ENDS, TREE, NEAR_FRUIT = range(len(MAPS))
NEAR_FRUIT_PX = (4.0, 300.0)
# Diameters that the net knows. It is taught to pass over larger objects, which a smaller view of the photo finds.
MIN_DIAMETER_PX, MAX_DIAMETER_PX = 9.0, 100.0
