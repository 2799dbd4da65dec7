import json
import re
import shutil
from collections import defaultdict
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor

from namesakes.errors import NamesakesError
from namesakes.evaluate import training
from namesakes.evaluate.weps import read_weps
from namesakes.extract.document import Document
from namesakes.methods.trees import DEPTH, FEATURES, Trees


def row(output, first):
    """The cells of the first row of a table that begins so."""
    return re.search(rf"^\| {first} +\|(.*)\|$", output, re.MULTILINE)[1].replace(" ", "").split("|")


def test_evaluate_scores_the_clusters_that_run_stores(cli, small_set, tmp_path):
    methods = "long-shi", "k-medoids"
    output = cli("evaluate", small_set, *(f"--method={m}" for m in methods), "--xml", tmp_path, "--per-name")
    assert all(heading in output for heading in ("CPU s", "UIR", "EmptyCPop", "Alvin Cooper", "one-in-one"))
    for method in methods:
        db = f"sqlite:///{tmp_path}/{method}.db"
        cli("run", small_set, "--method", method, "--db", db)
        stored = defaultdict(set)
        for page in map(json.loads, cli("export", "--db", db).splitlines()):
            stored[page["person_id"]].add(page["url"])
        entities = [e for file in (tmp_path / method).iterdir() for e in ElementTree.parse(file).getroot()]
        assert sorted(sorted(doc.get("url") for doc in e) for e in entities) == sorted(
            map(sorted, stored.values())
        )


def test_written_xml_is_read_back_as_a_gold_that_the_method_matches(cli, weps, tmp_path):
    first = cli("evaluate", weps / "weps1-train", "--method", "long-shi", "--xml", tmp_path)
    again = cli("evaluate", weps / "weps1-train", "--method", "long-shi", "--gold", tmp_path / "long-shi")
    assert 0.7 < float(row(first, "long-shi")[2]) < 1
    assert row(again, "long-shi")[:8] == ["1.000"] * 8


def test_a_sweep_gives_each_thresholds_own_scores_and_a_plot(cli, small_set, tmp_path):
    plot = tmp_path / "sweep.png"
    swept = cli("evaluate", small_set, "--method", "long-shi", "--sweep", "0.1:0.3:0.1", "--plot", plot)
    (tmp_path / "mine.toml").write_text('extends = "long-shi"\n[clustering]\nthreshold = 0.3')
    assert (
        row(swept, "0.3") == row(cli("evaluate", small_set, "--method", tmp_path / "mine.toml"), "mine")[:8]
    )
    assert row(swept, "0.1") != row(swept, "0.3")
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "options",
    ["--sweep 0.1:0.3", "--sweep 0.1:0.3:1e-9", "--sweep nan:1:1", "--sweep 0.1:0.2:0.1 --method k-medoids"],
)
def test_a_faulty_sweep(cli, small_set, options):
    with pytest.raises(NamesakesError, match="--sweep"):
        cli("evaluate", small_set, *options.split())


@pytest.fixture
def weps_2(tmp_path):
    """A fictional name in the WePS-2 layout."""
    files = {
        "metadata/ADA_QUILL.xml": """<corpus searchString='"ADA QUILL"'>
            <doc rank="007" title="Oboist" url="https://a.example/"><snippet>In Cardiff</snippet></doc>
            <doc rank="8" title="Geologist" url="https://b.example/" inWepsCorpus="no"/>
            <doc rank="9" url="https://a.example/"/></corpus>""",
        "gold_standard/ADA_QUILL.xml": """<clustering searchString="ADA QUILL">
            <entity id="0"><doc rank="7"/><doc rank="9"/></entity><discarded><doc rank="8"/></discarded>
            </clustering>""",
        "web_pages/ADA_QUILL/007.html": "<html><body>Ada Quill plays.</body></html>",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_both_layouts_are_read(weps, weps_2):
    ((name, pages, people),) = read_weps(weps_2)
    assert (name, list(pages), people) == ("ADA QUILL", ["7", "8", "9"], [["7", "9"]])
    assert Document.unpack(pages["9"].document).text.split() == [
        "Oboist",
        "In",
        "Cardiff",
        "Ada",
        "Quill",
        "plays.",
    ]
    assert pages["8"].title == "Geologist"
    (alvin,) = read_weps(
        weps / "weps1-test", weps / "weps1-test/truth_files/annotation_1/Alvin_Cooper.clust.xml"
    )
    assert alvin.pages["0"].title.startswith("LinkedIn")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('rank="9"', 'rank="99"', "rank 99"), ('rank="9"', "", "not a number"), ("</clustering>", "", "line 3")],
)
def test_a_weps_gold_that_does_not_fit(weps_2, old, new, cause):
    gold = weps_2 / "gold_standard" / "ADA_QUILL.xml"
    gold.write_text(gold.read_text().replace(old, new))
    with pytest.raises(NamesakesError, match=f"gold_standard/ADA_QUILL.xml.*{cause}"):
        read_weps(weps_2)


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        (
            '{"name": "Alvin Cooper", "people": [["https://other.example/"]]}',
            "no page https://other.example/",
        ),
        ('{"name": "Ada Quill", "people": [["http://www.alvincooper.com/"]]}', "under the name Ada Quill"),
        ('{"name": "Alvin Cooper", "people": [["7"]]}', "no page's URL"),
        ('\n{"name": "Alvin Cooper"}', ":2 .*people"),
        ("", "no labelled pages"),
    ],
)
def test_a_gold_file_that_does_not_fit(cli, small_set, tmp_path, gold, cause):
    (tmp_path / "mine.jsonl").write_text(gold)
    with pytest.raises(NamesakesError, match=f"mine.jsonl.*{cause}"):
        cli("evaluate", small_set, "--gold", tmp_path / "mine.jsonl")


def test_a_trained_model_is_used_and_a_failed_training_leaves_it(cli, small_set, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "MOST_TREES", 20)
    model = tmp_path / "model.json"
    assert re.search(r"Fitted \d+ trees? at rate 0\.\d+", cli("train", small_set, "--output", model))
    before = model.read_bytes()
    assert json.loads(before)["made_by"].startswith("namesakes train small.jsonl")
    (tmp_path / "mine.toml").write_text('extends = "long-shi"\n[weighting]\ncontent_model = "model.json"')
    assert "the content model" in cli("evaluate", small_set, "--method", tmp_path / "mine.toml")

    one_name = shutil.copyfile(small_set, tmp_path / "one.jsonl")
    (tmp_path / "one.gold.jsonl").write_text(small_set.with_suffix(".gold.jsonl").read_text().split("\n")[0])
    with pytest.raises(NamesakesError, match="two names"):
        cli("train", one_name, "--output", model)
    assert model.read_bytes() == before


def test_exported_trees_predict_as_scikit_learn_does():
    random = np.random.default_rng(0)
    features = (random.integers(0, 7, (2500, len(FEATURES))) / 7).astype(np.float32)
    labels = features[:, 1] * features[:, 4] + random.random(2500) / 5
    booster = GradientBoostingRegressor(n_estimators=15, max_depth=DEPTH, min_samples_split=900)
    booster.fit(features, labels)
    assert any(tree.get_n_leaves() < 2**DEPTH for (tree,) in booster.estimators_)
    predicted = Trees(training.export(booster, "")).predict(features.T)
    assert predicted == pytest.approx(booster.predict(features).clip(0, 1), abs=1e-4)
