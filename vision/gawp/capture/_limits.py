"""How large an input may be: each is above anything that phones make, and is checked on the header."""

PHOTO_PIXELS = 250_000_000  # phones reach 200 million
PHOTO_SIDE = 65_500  # pixels: the most that libjpeg writes, and twice a long panorama
PHOTO_BYTES = 250_000_000  # a 200-megapixel JPEG is under 100 MB
FRAME_SIDE = 8192  # pixels; 8K video is 7680 × 4320
