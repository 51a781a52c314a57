import pytest

from benchmarks.passages import BUDGET
from ddg_worker.reading.passages import Index, answer
from training.question_sets import PUBLIC_FILE, is_hit, subjects


@pytest.mark.skipif(not PUBLIC_FILE.exists(), reason="needs the shared question sets")
@pytest.mark.parametrize(("name", "least"), [("squad", 0.93), ("covidqa", 0.8), ("drcd", 0.97)])
def test_a_sample_of_real_questions_is_answered(name, least):
    hits = []
    for subject in subjects(name, None):
        index = Index(subject.document)
        hits += [
            is_hit(each, answer(index, each.text, BUDGET))
            for each in subject.questions[:: len(subject.questions) // 12 + 1]
        ]
    assert sum(hits) >= least * len(hits) > 0
