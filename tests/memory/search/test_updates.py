import numpy as np

from memory.search import updates
from textlib import terms


def later_than(row, query, texts, times=None, closeness=None):
    having = {
        term: np.flatnonzero([term in terms.analyze_text(text) for text in texts])
        for term in updates.list_terms(query, [texts[row]])
    }
    times = np.array(times or range(len(texts)), float)
    candidates = updates.Candidates(query, texts[row], row, times, having, closeness and np.array(closeness))
    return [texts[each.row] for each in candidates.choose(dict(enumerate(texts)))]


def test_a_change_is_found_by_the_words_that_tell_of_one():
    texts = ["I live in Cork", "I started a diet", "I moved to Galway", "I started at Acme", "I work at Bolt"]
    assert later_than(0, "Where do I live?", texts) == ["I moved to Galway"]
    assert later_than(4, "Where do I work?", texts, times=[0, 9, 9, 9, 1]) == ["I started at Acme"]


def test_a_change_in_other_words_is_found_by_meaning():
    texts = ["I smoke", "Three weeks without a cigarette", "The kettle is new"]
    assert later_than(0, "Do I smoke?", texts, closeness=[0.9, 0.45, 0.1]) == [texts[1]]


def test_of_two_with_one_date_the_one_stored_last_is_later():
    texts = ["The rent is 900", "The rent is 950"]
    assert later_than(0, "What is the rent?", texts, times=[5, 5]) == [texts[1]]
    assert later_than(1, "What is the rent?", texts, times=[5, 5]) == []
