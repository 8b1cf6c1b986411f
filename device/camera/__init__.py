"""The box's camera. `client` is for the server, and loads no OpenCV; it runs `process`, which drives a sensor."""
