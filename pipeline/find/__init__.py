"""From a photo to outlines: the stages, and the route that runs them."""
