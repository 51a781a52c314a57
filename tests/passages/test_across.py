"""Several pages, one budget."""

from ddg_worker.reading import passages
from ddg_worker.reading.passages import Index, PageIndex, answer
from tests.passages.pages import FILLER, text_page

QUERY = "How fast does the falcon dive?"
FACT = "The peregrine falcon can dive as fast as 390 kilometres an hour."


def answer_across(indexes, query, max_length, **options):
    answers = passages.answer_across([PageIndex(index) for index in indexes], query, max_length, **options)
    return [each.passages for each in answers]


def page(*sentences):
    return Index(text_page("\n\n".join([*FILLER, *sentences, *FILLER])))


def test_no_pages_give_nothing():
    assert answer_across([], QUERY, 1000) == []


def test_one_page_gives_what_answer_gives():
    index = page(FACT, *FILLER, "A falcon is fast.")
    assert "\n\n".join(answer_across([index], QUERY, 500)[0]) == answer(index, QUERY, 500) != ""


def test_the_budget_goes_to_the_best_page_wherever_it_is():
    weak = page("A falcon nests on a cliff, and grows fast there in the spring.")
    unrelated, weaker, best = answer_across([page(), weak, page(FACT)], QUERY, 100)
    assert unrelated == weaker == []
    assert FACT in best[0]


def test_a_short_page_does_not_win_by_being_short():
    short = Index(text_page("The falcon is a fast bird that many people like to watch."))
    assert answer_across([short, page(FACT)], QUERY, 100)[0] == []


def test_a_near_duplicate_is_quoted_once():
    copy = FACT.replace("The peregrine", "A peregrine").replace(".", "!")
    pages = answer_across([page(FACT), page(copy), page(FACT)], QUERY, 4000)
    assert str(pages).count("390 kilometres") == 1


def test_a_mirror_gives_nothing_even_beside_the_match():
    text = f"{FILLER[0]} {FACT} {FILLER[50]}"
    assert sorted(map(bool, answer_across([page(text), page(text)], QUERY, 4000))) == [False, True]


def test_pages_that_disagree_on_a_number_are_both_quoted():
    first, second = answer_across([page(FACT), page(FACT.replace("390", "320"))], QUERY, 4000)
    assert "390" in str(first) and "320" in str(second)


def test_pages_that_are_compared_may_repeat_each_other():
    pages = answer_across([page(FACT), page(), page(FACT)], QUERY, 4000, comparing=True)
    assert [FACT in str(each) for each in pages] == [True, False, True]


def test_each_page_that_is_compared_gives_its_best_before_any_gives_more():
    rich = page(*(f"Falcon number {number} can dive fast." for number in range(30)))
    poor = page("Of all the birds that live in these hills, none is known to dive so fast as that falcon.")
    assert not answer_across([rich, poor], QUERY, 200)[1]
    first, second = answer_across([rich, poor], QUERY, 200, comparing=True)
    assert "Falcon number" in first[0] and "these hills" in second[0]
