import pytest

from namesakes.errors import NamesakesError
from namesakes.methods.method import load_method


def test_long_and_shis_runs_differ_as_submitted():
    first, second, third = (load_method(f"yhbj-{number}") for number in (1, 2, 3))
    assert first.clustering.threshold / second.clustering.threshold == pytest.approx(0.3 / 0.25)
    assert [run.weighting.content for run in (first, second, third)] == [True, True, False]
    assert all(run.units.concepts and not run.units.entities for run in (first, second, third))


def test_the_daedalus_runs_are_those_of_its_first_table():
    runs = [load_method(f"daedalus-{number}") for number in (1, 2, 3, 4)]
    everything = {"title", "metadata", "body"}
    assert [(set(run.units.fields), run.clustering.alpha) for run in runs] == [
        ({"body"}, 0.3),
        ({"title", "metadata"}, 0.3),
        (everything, 0.3),
        (everything, 0.6),
    ]


def test_a_file_varies_a_preset_and_finds_its_model_beside_it(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('\ufeffextends = "yhbj-1"\n[weighting]\nquery = "f3"\ncontent_model = "m.json"\n')
    method = load_method(str(file))
    assert (method.name, method.weighting.query, method.weighting.content) == ("mine", "f3", True)
    assert method.weighting.content_model == str(tmp_path.resolve() / "m.json")
    assert method.clustering == load_method("yhbj-1").clustering


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[clustering]\ntreshold = 0.2", "treshold"),
        ("threshold = 0.2", "threshold"),
        ("[clustering]\nthreshold = 2", "threshold"),
        ("[clustering]\nthreshold = nan", "threshold"),
        ("units = 3", "units"),
        ("[extends]\na = 1", "extends"),
        ('extends = "other"', "long-shi"),
        ("[units", "end of document"),
        ('extends = "long-shi"\n[units]\nwords = "stems"', "idf"),
        ('extends = "k-medoids"\n[similarity]\nmeasure = "overlap"', "cosine"),
    ],
)
def test_a_faulty_file_is_named_with_the_cause(tmp_path, text, cause):
    (file := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(NamesakesError, match=rf"mine\.toml: .*{cause}"):
        load_method(str(file))
