"""Making a customer's picture safe and small enough to show the model."""

from io import BytesIO

LONGEST_SIDE = 1280
MOST_PIXELS = 25_000_000  # counted after a JPEG's decoder has done its own scaling


class Unusable(Exception):
    pass


def as_small_jpeg(data: bytes) -> bytes:
    """Decoding all of it proves that it is whole, and saving it anew drops its GPS position."""
    # Imported here, since a process keeps their megabytes from then on.
    from PIL import Image, ImageOps
    from pillow_heif import register_heif_opener

    register_heif_opener()
    try:
        with Image.open(BytesIO(data), formats=("JPEG", "PNG", "WEBP", "GIF", "HEIF")) as image:
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            if image.width * image.height > MOST_PIXELS:
                raise Unusable("too many pixels")
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Exception as error:  # Pillow's decoders raise many kinds on a damaged file
        raise Unusable(type(error).__name__) from None
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    jpeg = BytesIO()
    page.save(jpeg, "JPEG", quality=82)
    return jpeg.getvalue()
