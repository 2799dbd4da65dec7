import pytest
from fastapi.testclient import TestClient

from namesakes import NamesakesError
from namesakes_services.api.app import create_app
from tests.query.world import page, page_id, person, url

TOKEN = "a-token-for-tests"


def client(ns, token=None):
    return TestClient(create_app(ns._db, token), base_url="http://localhost:8000")


def test_the_api_reads_corrects_and_follows(ns):
    http, dentist, first = client(ns), person(ns, "dentist"), page_id(ns, "dentist")
    ns.watch("Ann Lee", "K-7")

    def get(path, **query):
        return http.get(f"/api{path}", params=query).raise_for_status()

    def post(path, **body):
        return http.post(f"/api{path}", json=body)

    found = get("/people", name="lee ann", limit=1).json()
    assert (found["total"], [p["person_id"] for p in found["people"]]) == (3, [dentist])
    assert len(get(f"/people/{dentist}/pages", offset=1).json()) == 3
    assert get("/pages", url=url("dentist", 0)).json() == get(f"/pages/{first}").json()
    assert get(f"/pages/{first}/text").text == ns.text(first)
    assert get(f"/pages/{first}/explanation").json()["links"][0]["terms"]
    assert post("/match", name="Ann Lee", text="dentist, Leeds").json()["person_id"] == dentist
    assert len(get("/export").text.splitlines()) == 9
    assert len(get("/export", person_id=dentist, format="csv").text.splitlines()) == 5

    cursor = get("/changes").json()["cursor"]
    assert (
        post("/corrections/split", person_id=dentist, page_ids=[first], by="grace").json()["made_by"]
        == "grace"
    )
    assert [c["kind"] for c in get("/changes", after=cursor).json()["entries"]][:3] == [
        "person_created",
        "split",
        "page_moved",
    ]
    pair = {"person_id": dentist, "other_id": person(ns, "dentist")}
    refused = post("/corrections/merge", **pair)
    assert (refused.status_code, "correction 1" in refused.json()["detail"]) == (409, True)
    assert get(f"/people/{dentist}/explanation", other_id=pair["other_id"]).json()["corrections"]
    assert post("/corrections/separate", **pair).status_code == 201
    assert post("/corrections/pin", page_id=first, external_id="K-7").status_code == 201
    assert post("/corrections/exclude", page_id=page_id(ns, "cellist")).status_code == 201
    assert post("/corrections/listed", page_id=page_id(ns, "geologist")).status_code == 201
    assert http.post("/api/corrections/1/undo").json()["undone_at"]
    assert len(get("/corrections", name="Ann Lee").json()) == 5
    assert "Bearers" in http.get("/openapi.json").json()["components"]["schemas"]


def test_bad_requests_get_a_clear_4xx_and_change_nothing(ns):
    http, huge = client(ns), 10**30
    for status, path in [
        (404, "/api/people?name=Bo+Chan"),
        (400, "/api/people?name=%00"),
        (400, "/api/people?name=" + "a" * 5000),
        (422, "/api/people?name=Ann+Lee&limit=100000"),
        (404, f"/api/people/{huge}"),
        (422, "/api/people/x"),
        (404, f"/api/pages/{huge}/text"),
        (400, "/api/pages?url=%00"),
        (404, "/api/export?person_id=99&format=csv"),
        (400, f"/api/changes?after={huge}"),
        (422, "/api/changes?after=x"),
        (404, "/api/nothing"),
    ]:
        answer = http.get(path)
        assert (answer.status_code, type(answer.json()["detail"])) == (status, str), path
    for status, path, body in [
        (422, "corrections/merge", b"{"),
        (400, "corrections/merge", b"[" * 100_000),
        (422, "corrections/merge", b'{"person_id": true, "other_id": 2}'),
        (404, "corrections/merge", b'{"person_id": 1, "other_id": 99}'),
        (400, "corrections/merge", b'{"person_id": 1, "other_id": 2, "by": "a\\u0000"}'),
        (400, "corrections/split", b'{"person_id": 1, "page_ids": []}'),
        (404, "corrections/pin", b'{"page_id": 1, "external_id": "\\u0000"}'),
        (400, "match", b'{"name": "\\ud800", "text": "x"}'),
        (413, "match", b" " * 1_000_001),
        (411, "match", iter([b"{}"])),
    ]:
        answer = http.post(f"/api/{path}", content=body, headers={"content-type": "application/json"})
        assert (answer.status_code, type(answer.json()["detail"])) == (status, str), body
    assert http.get(f"/api/people/1/pages?offset={huge}").json() == []
    assert http.get(f"/people?name=Ann+Lee&offset={huge}").status_code == 200
    assert (ns.changes().cursor, ns.corrections()) == (12, [])


def test_another_site_can_neither_read_nor_change(lite):
    http = client(lite)
    for headers in (
        {"host": "rebound.example:8000"},
        {"host": "localhost.rebound.example"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
        {"sec-fetch-site": "cross-site", "sec-fetch-dest": "iframe"},
    ):
        assert http.get("/api/export", headers=headers).status_code == 403
        assert http.post("/merge", data={"person": 1, "other": 2}, headers=headers).status_code == 403
    following_a_link = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert http.get("/people/1", headers=following_a_link).status_code == 200
    assert http.post("/merge", data={"person": 1, "other": 2}, headers=following_a_link).status_code == 403
    assert lite.corrections() == []


def test_a_token_guards_everything_but_health(lite, cli, monkeypatch):
    http = client(lite, TOKEN)
    for path in ("/", "/api/export", "/openapi.json"):
        for wrong in ("", "Bearer no", "Basic !", f"Basic {TOKEN}"):
            assert http.get(path, headers={"authorization": wrong}).status_code == 401
        assert http.get(path, headers={"authorization": f"Bearer {TOKEN}", "host": "a.example"}).is_success
    assert http.get("/health").is_success
    assert http.post("/merge", data={"person": 1, "other": 2}, auth=("grace", TOKEN)).is_success
    assert lite.corrections()[0].made_by == "grace"

    with pytest.raises(NamesakesError, match="set NAMESAKES_TOKEN"):
        cli("serve", "--host", "0.0.0.0")
    monkeypatch.setenv("NAMESAKES_TOKEN", "short")
    with pytest.raises(NamesakesError, match="at least 16"):
        cli("serve")


def test_a_page_stays_text_on_every_screen(lite):
    attack = '"><script>alert(1)</script>'
    lite.add(
        [page("dentist", 8, url=f"javascript:alert(1)//{attack}", title=attack, text=f"Ann Lee {attack}")]
    )
    found = lite.page(f"javascript:alert(1)//{attack}")
    http = client(lite)
    screens = [
        http.get(path)
        for path in (
            "/people?name=Ann+Lee",
            f"/people/{found.person_id}",
            f"/pages/{found.page_id}",
            f"/compare?person={found.person_id}&person={person(lite, 'cellist')}",
            f"/people?name={attack}",
        )
    ]
    for screen in (*screens, http.post("/match", data={"name": "Ann Lee", "text": f"</textarea>{attack}"})):
        assert "&lt;" in screen.text
        assert "<script" not in screen.text
        assert 'href="javascript' not in screen.text
