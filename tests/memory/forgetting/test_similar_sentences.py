from memory.forgetting import similar_sentences
from memory.forgetting.similar_sentences import Statements


def test_a_sentence_is_not_compared_with_statements_that_share_too_few_words(monkeypatch):
    compared, compare = [], similar_sentences._Statement.compare
    monkeypatch.setattr(
        similar_sentences._Statement, "compare", lambda *args: compared.append(args) or compare(*args)
    )
    statements = Statements([" ".join(f"The garden has {n} rows of beans." for n in range(400))])
    assert statements.find("The garden is dry.") == []
    assert compared == []
    assert statements.cut("The garden has 7 rows of beans.") == "[erased]"
