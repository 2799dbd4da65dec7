"""The folders and XML files of the WePS-1 and WePS-2 campaigns."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import msgspec

from namesakes.errors import NamesakesError
from namesakes.evaluate.corpus import STAMP, Labelled, best_versions, file_records
from namesakes.evaluate.scores import Clusters
from namesakes.intake.mapping import load_mapping
from namesakes.records import Origin, Record
from namesakes.replacing import replacing


class _Layout(NamedTuple):
    results: str  # the folder of search results
    gold: str
    page: str
    swapped: bool  # whether `title` holds the snippet, and <snippet> the title


_LAYOUTS = (
    _Layout("description_files", "truth_files", "web_pages/{name}/raw/{rank:0>3}/index.html", True),
    _Layout("metadata", "gold_standard", "web_pages/{name}/{rank:0>3}.html", False),
)


def read_weps(folder: Path, gold: Path | None = None) -> list[Labelled]:
    """Each name that has a gold file. A result without a page is filed with its title and snippet."""
    layout = next((layout for layout in _LAYOUTS if (folder / layout.results).is_dir()), None)
    if layout is None:
        raise NamesakesError(f"{folder} is no WePS folder: it holds neither description_files nor metadata.")
    official = folder / layout.gold / "official_annotation"
    gold = gold or (official if official.is_dir() else official.parent)
    truths = [gold] if gold.is_file() else sorted(gold.glob("*.xml"))
    corpus = [labelled for truth in truths if (labelled := _read_name(folder, layout, truth)).people]
    if not corpus:
        raise NamesakesError(f"{gold} holds no gold files with labelled pages. --gold names another folder.")
    return corpus


def write_clustering(folder: Path, name: str, clusters: Clusters) -> None:
    """As First_Last.clust.xml. Pages that have URLs for IDs are ranked in their order, and keep the URL."""
    pages = {page for cluster in clusters for page in cluster}
    ranked = all(page.isdecimal() for page in pages)
    ranks = {page: int(page) if ranked else number for number, page in enumerate(sorted(pages))}
    root = Element("clustering", name=name)
    for number, cluster in enumerate(sorted(sorted((ranks[p], p) for p in cluster) for cluster in clusters)):
        entity = SubElement(root, "entity", id=str(number))
        for rank, page in cluster:
            SubElement(entity, "doc", {"rank": str(rank)} | ({} if ranked else {"url": page}))
    ElementTree.indent(root, "\t")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NamesakesError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    stem = "".join(letter if letter.isalnum() or letter in "-'" else "_" for letter in name)
    with replacing(folder / f"{stem}.clust.xml") as draft:
        ElementTree.ElementTree(root).write(draft, "UTF-8", xml_declaration=True)


def _read_name(folder: Path, layout: _Layout, truth: Path) -> Labelled:
    stem = truth.stem.removesuffix(".clust")
    source = folder / layout.results / f"{stem}.xml"
    people = [ranks for e in _parse(truth, "clustering").iter("entity") if (ranks := list(_docs(e, truth)))]
    if not source.exists():
        raise NamesakesError(f"{truth} does not fit the pages: there is no {source}.")
    results = _parse(source, "corpus")
    name = (results.get("search_string") or results.get("searchString") or stem.replace("_", " ")).strip('" ')
    docs = _docs(results, source)
    if strays := [rank for person in people for rank in person if rank not in docs]:
        raise NamesakesError(f"{truth} does not fit {source}, which has no result of rank {strays[0]}.")

    def records() -> Iterator[Record]:
        for rank, doc in docs.items():
            title, snippet = (doc.get("title"), doc.findtext("snippet"))[:: -1 if layout.swapped else 1]
            message = {"name": name, "url": doc.get("url"), "title": title, "snippet": snippet}
            page = folder / layout.page.format(name=stem, rank=rank)
            body = {"html_base64": page.read_bytes()} if page.is_file() else {}
            yield Record(Origin(str(source), int(rank)), msgspec.json.encode(message | body), STAMP)

    filed = {str(r.origin.position): filings for r, filings, _ in file_records(records(), load_mapping(None))}
    kept = best_versions(filing for filings in filed.values() for filing in filings)
    pages = {rank: kept[filings[0].url_key] if filings else None for rank, filings in filed.items()}
    return Labelled(name, pages, people)


def _parse(path: Path, tag: str) -> Element:
    try:
        root = ElementTree.parse(path).getroot()
    except (OSError, ElementTree.ParseError, ValueError, LookupError) as error:
        raise NamesakesError(f"Cannot read {path}: {error}.") from None
    if root.tag != tag:
        raise NamesakesError(f"{path} should hold a <{tag}>, and holds a <{root.tag}>.")
    return root


def _docs(parent: Element, path: Path) -> dict[str, Element]:
    try:
        return {str(int(doc.get("rank", ""))): doc for doc in parent.iter("doc")}
    except ValueError:
        raise NamesakesError(f"{path} has a <doc> whose rank is not a number.") from None
