import pickle
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from namesakes.errors import NamesakesError
from namesakes.methods.recipe import choose_recipe, resources
from namesakes.settings import Settings
from namesakes.text.entities import model_folder
from tests.methods.pages import dictionary, recipe


def choose(recorded=None, method="long-shi", **settings):
    return choose_recipe(Settings(method=method, **{key: str(v) for key, v in settings.items()}), recorded)


@pytest.mark.parametrize("method", ["long-shi", "k-medoids"])
def test_what_is_asked_for_and_missing_comes_with_advice(method, tmp_path):
    with pytest.raises(NamesakesError, match=r"gone\.dict.*namesakes concepts build"):
        choose(method=method, concepts=tmp_path / "gone.dict")
    with pytest.raises(NamesakesError, match=r"xx_gone_sm.*spacy download"):
        choose(method=method, ner_model="xx_gone_sm")
    with pytest.raises(NamesakesError, match=r"gone\.json.*namesakes train"):
        recipe(weighting={"content_model": str(tmp_path / "gone.json")})


def test_a_dictionary_is_recorded_absolutely_and_fingerprinted_by_content(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = choose(concepts=dictionary(Path("a.dict"), "Red Sea", "Dead Sea"))
    assert first.concepts == str(tmp_path / "a.dict")
    assert str(first) == f"the method long-shi with the dictionary {first.concepts} and no NER model"
    assert {pickle.loads(pickle.dumps(first))} == {first}
    assert choose(concepts=dictionary(Path("b.dict"), "Dead Sea", "Red Sea")).fingerprint == first.fingerprint
    assert choose(first) == first
    assert choose(first, concepts="none") == choose()
    assert choose().fingerprint != first.fingerprint

    dictionary(Path("a.dict"), "Black Sea")
    assert choose(first).fingerprint != first.fingerprint
    with pytest.raises(NamesakesError, match="has changed"):
        resources(first)


def test_what_a_method_does_not_use_is_left_out(tmp_path):
    path = dictionary(tmp_path / "a.dict", "Red Sea")
    given = choose(method="k-medoids", concepts=path)
    assert given.fingerprint == choose(method="k-medoids").fingerprint
    assert "no use for the dictionary" in str(given)
    path.unlink()
    assert choose(given, method=None) == given
    assert choose(method="yhbj-2").fingerprint == choose().fingerprint


def test_a_content_model_is_fingerprinted_by_content(tmp_path):
    shipped = (files("namesakes") / "data" / "content.json").read_text()
    (copy := tmp_path / "copy.json").write_text(shipped)
    assert recipe(weighting={"content_model": str(copy)}).fingerprint == recipe().fingerprint
    copy.write_text(shipped.replace('"base":0', '"base":1'))
    assert recipe(weighting={"content_model": str(copy)}).fingerprint != recipe().fingerprint


def test_a_ner_model_is_fingerprinted_by_content_without_spacy(ner_model, tmp_path):
    copy = shutil.copytree(model_folder(ner_model), tmp_path / "copy", copy_function=shutil.copyfile)
    original = choose(ner_model=ner_model)
    assert choose(ner_model=copy).fingerprint == original.fingerprint != choose().fingerprint
    (copy / "ner" / "model").write_bytes(b"retrained")
    assert choose(ner_model=copy).fingerprint != original.fingerprint
    assert choose(original, ner_model="none") == choose()
    script = (
        "import sys; from namesakes.methods.recipe import *; "
        "choose_recipe(Settings(method='long-shi', ner_model=sys.argv[1])); "
        "assert not {'spacy', 'sklearn', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, ner_model], check=True)
