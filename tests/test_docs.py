import re

import msgspec
import pytest

from namesakes_services.api.server import ServerSettings
from namesakes_services.kafka.settings import KafkaSettings
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_settings_page_has_each_setting_and_no_other():
    fields = (
        field.name for kind in (KafkaSettings, ServerSettings) for field in msgspec.structs.fields(kind)
    )
    documented = re.findall(r"`NAMESAKES_(?!TEST_)(\w+)`", (ROOT / "docs/settings.md").read_text())
    assert set(documented) == set(map(str.upper, fields))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    assert page == PAGES[0] or f"(docs/{page.name})" in PAGES[0].read_text()
