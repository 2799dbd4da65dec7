"""What a body is, judged by its first bytes and its declared type."""

import re

import pybase64

HEAD = 1024

_SIGNATURE = re.compile(
    rb"\s*%PDF-|%!PS|\{\\rtf|\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF....(?:WEBP|WAVE|AVI )|PK\x03\x04"
    rb"|\xd0\xcf\x11\xe0|\x1f\x8b|OggS\0|ID3[\2-\4]|....ftyp|wOF[F2]",
    re.DOTALL,
)
_CONTROLS = bytes([*range(1, 9), *range(14, 26), *range(28, 32)])
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")
_NOT_A_PAGE = re.compile(
    r"(?:image|audio|video|font|model)/|text/(?:css|javascript|rtf)"
    r"|application/(?:x-)?(?:pdf|postscript|rtf|msword|vnd\.(?!wap)|g?zip|tar|7z|rar|javascript|wasm|font)",
    re.IGNORECASE,
)
_DOCUMENT = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?>(?:<\?xml.*?>|<!--.*?-->)\s*)*+<(?:!doctype html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_BASE64 = re.compile(rb"(?:[A-Za-z0-9+/]{60,}+\r?\n)*+[A-Za-z0-9+/]*+={0,2}\s*")


def head_of(body: str | bytes) -> bytes:
    return body[:HEAD].encode(errors="ignore") if isinstance(body, str) else body[:HEAD]


def is_document(body: str | bytes) -> bool:
    """Whether it begins as a whole HTML page does."""
    return bool(_DOCUMENT.match(head_of(body)))


def is_binary(body: str | bytes, content_type: str | None = None) -> bool:
    """Whether it is a PDF, an image or the like. Servers mislabel pages, so plain HTML outvotes its type."""
    head = head_of(body)
    if is_document(head):
        return False
    if _SIGNATURE.match(head) or _NOT_A_PAGE.match(content_type or ""):
        return True
    # A tenth of random bytes are control characters. A page may have a few strays.
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return controls > 4 + len(head) // 40 and not head.startswith(_UTF_16)


def is_encoded(body: str) -> bool:
    """Whether a body that should be text is base64, or the repr() of Python bytes."""
    head = head_of(body)
    if head.startswith((b"b'", b'b"')):
        return body.endswith(body[1]) and (head[2:3] == b"<" or b"\\" in head)
    if len(head) < 12 or not _BASE64.fullmatch(head):
        return False
    letters = b"".join(head.split())
    try:
        decoded = pybase64.b64decode(letters[: len(letters) // 4 * 4])
    except ValueError:
        return False
    if len(set(letters)) > 40 or _SIGNATURE.match(decoded):  # no word has so many different letters
        return True
    return decoded.decode(errors="replace")[:-1].translate({9: 32, 10: 32, 13: 32, 0xFFFD: 0}).isprintable()
