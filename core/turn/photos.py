"""Making a customer's picture safe and small enough to show the model."""

from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # only the child process that decodes needs Pillow's megabytes
    from PIL.Image import Image

LONGEST_SIDE = 1280
MOST_PIXELS = 25_000_000  # counted after a JPEG's decoder has done its own scaling
MOST_BYTES = 200_000  # of the result, which a turn holds several times over
MEGABYTES, SECONDS = 140, 30  # to decode one

_QUALITIES = (82, 65, 50)
_BAND = 64  # rows


class Unusable(Exception):
    pass


def as_small_jpeg(data: bytes) -> bytes:
    """Decoding all of it proves that it is whole, and saving it anew drops its GPS position."""
    from PIL import Image, ImageOps

    try:
        image = _open_heic(data) if data[4:8] == b"ftyp" else _open(data)
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Exception as error:  # Pillow's decoders raise many kinds on a damaged file
        raise Unusable(type(error).__name__) from None
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    while True:
        for quality in _QUALITIES:
            page.save(jpeg := BytesIO(), "JPEG", quality=quality)
            if jpeg.tell() <= MOST_BYTES:
                return jpeg.getvalue()
        page = ImageOps.scale(page, 0.75)


def _open(data: bytes) -> "Image":
    from PIL import Image

    image = Image.open(BytesIO(data), formats=("JPEG", "PNG", "WEBP", "GIF"))
    image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
    _check_size(*image.size)
    return image


def _open_heic(data: bytes) -> "Image":
    """Reduced a band at a time, since Pillow's copy of all the pixels would double the memory."""
    import pillow_heif
    from PIL import Image

    pillow_heif.options.DECODE_THREADS = 0  # each thread's stack counts against the limit
    heic = pillow_heif.open_heif(data, remove_stride=False)
    _check_size(*heic.size)
    pixels, mode, stride, (width, height) = heic.data, heic.mode, heic.stride, heic.size
    factor = max(1, min(width, height) // LONGEST_SIDE)
    image = Image.new(mode, (width // factor, height // factor))
    for top in range(0, height, _BAND * factor):
        size = width, min(_BAND * factor, height - top)
        band = Image.frombytes(mode, size, pixels[top * stride :], "raw", mode, stride)
        image.paste(band.reduce(factor), (0, top // factor))
    return image


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise Unusable("too many pixels")
