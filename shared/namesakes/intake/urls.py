"""A page's identity."""

import re
from hashlib import blake2b

from namesakes.errors import Rejected
from namesakes.intake import limits

# RFC 3986, appendix B, with the authority split. urllib refuses URLs that crawlers do fetch.
_PARTS = re.compile(
    r"(?P<scheme>[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:[/?#]|$)))?(?://)?(?P<user>[^/?#]*@)?"
    r"(?P<host>\[[^/?#\]]*\]|[^/?#:]*)(?P<port>:[^/?#]*)?(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?"
)
_DOMAIN = re.compile(r"[\w-]+(?:\.[\w-]+)+\.?")
_DEFAULT_PORTS = {"http:": ":80", "https:": ":443", "ftp:": ":21"}
# Only parameters that never choose the content: `ref`, `source` and `sid` sometimes do.
_TRACKING = re.compile(
    r"(?:utm_\w+|hsa_\w+|(?:pk|mtm)_(?:campaign|kwd|keyword|source|medium|content|cid)|mc_[ce]id"
    r"|(?:g|d|fb|ms|y|tw|tt)cl[k]?id|gclsrc|[gw]braid|gad_(?:source|campaignid)|srsltid|_ga|_gl|igshid"
    r"|_hsenc|_hsmi|__hs(?:tc|sc|fp)|mkt_tok|li_fat_id|vero_id|oly_(?:anon|enc)_id|_openstat|ref_src)(?:=|$)",
    re.IGNORECASE,
)


def url_key(url: str) -> bytes:
    """Hash a URL without its fragment, default port, tracking parameters or the case of its host."""
    if len(url) > limits.URL_LENGTH:
        raise Rejected("URL too long", f"it is over the limit of {limits.URL_LENGTH:,} characters")
    parts = _split(url)
    scheme, name = parts["scheme"].lower(), parts["host"]
    if not (name if scheme in _DEFAULT_PORTS else scheme or _DOMAIN.fullmatch(name)):
        raise Rejected("bad URL", f"{url[:80]!r} names no site; send the whole URL")
    if "//" in url[: len(scheme) + 2] or not scheme:  # what follows `urn:` is no host
        name = name.lower()
    port = "" if parts["port"] in (":", _DEFAULT_PORTS.get(scheme)) else parts["port"]
    query = "&".join(pair for pair in parts["query"].split("&") if not _TRACKING.match(pair))
    canonical = f"{scheme}//{parts['user']}{name}{port}{parts['path']}?{query}"
    return blake2b(canonical.encode(errors="ignore"), digest_size=16).digest()


def host(url: str) -> str:
    """The host name in lower case. It is empty for a local file."""
    return _split(url)["host"].lower()


def _split(url: str) -> dict[str, str]:
    match = _PARTS.match(url.strip())
    assert match  # every part is optional
    return match.groupdict("")
