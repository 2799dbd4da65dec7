"""Which pages are on one site, and so may share its template."""

from functools import cache
from importlib.resources import files

from publicsuffixlist import PublicSuffixList
from xxhash import xxh3_64_intdigest

from namesakes.intake.urls import host
from namesakes.names.name import parse_name


def site_of(spelling: str, url: str) -> int:
    """The hash of the domain that one owner holds, such as bbc.co.uk or ada.github.io.

    A page is a site of its own if it has no host, as a local file has none. So is a page on the named
    person's own site, since what its pages have in common is evidence.
    """
    name, address = parse_name(spelling), host(url)
    family = name.family.replace(" ", "")
    is_their_own = family in address.split(".") or (family in address and name.given in address)
    if is_their_own or not address or url.lower().startswith("file:"):
        site = url
    elif address.replace(".", "").isdecimal():
        site = address
    else:
        site = _suffixes().privatesuffix(address) or address
    return xxh3_64_intdigest(site.encode())


@cache
def _suffixes() -> PublicSuffixList:
    """The list ships, so that a page's site does not depend on the library's release."""
    rules = (files("namesakes") / "data" / "public_suffix_list.dat").read_text("utf-8")
    return PublicSuffixList(rules, accept_encoded_idn=False)
