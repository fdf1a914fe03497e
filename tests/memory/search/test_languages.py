import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.search.keywords import Keywords
from textlib import chunks, terms

FOUND_BY = {
    "周末我们去爬山看日出": ["爬山", "山", "什么时候去爬山？"],
    "我的猫叫咪咪，用iPhone拍的": ["猫", "iphone"],
    "東京でラーメンを食べました": ["ラーメン", "ﾗｰﾒﾝ", "東京"],
    "서울에서 친구를 만났고 집에 갔다": ["서울", "친구가", "집"],
    "Мы купили ёлку в Москве": ["москва", "ЕЛКА"],
    "Un café crème à Łódź": ["CAFE", "cre\u0300me", "lodz"],
    "Die Hauptstraße ist gesperrt": ["hauptstrasse"],
    "मुझे किताबें पसंद हैं": ["पसंद"],
    "ฉันชอบกินข้าวผัด": ["ข้าวผัด"],
    "She bought hiking boots 🥾 🎉": ["buy", "hikes", "🎉", "boo", "hikin"],
    "To be or not to be": ["to be or not"],
}


@pytest.mark.parametrize("embedder", ["off", "on"])
def test_words_of_every_script_are_found(shelf, embedder, request):
    shelf.add(*FOUND_BY, "明天下午开会", "Завтра будет дождь", "내일 비가 온다", "会議は明日です")
    if embedder == "on":
        request.getfixturevalue("real_model")
        shelf.embed()
    first = {query: shelf.find(query)[:1] for queries in FOUND_BY.values() for query in queries}
    assert first == {query: [text] for text, queries in FOUND_BY.items() for query in queries}


def test_a_script_that_the_model_does_not_know_is_searched_by_keyword_and_says_so(shelf, real_model):
    shelf.add("周末我们去爬山看日出", "明天下午开会")
    shelf.embed()
    found = shelf.search("爬山", explain=True)
    assert (["meaning" in hit.why for hit in found.hits], "script" in found.notice) == ([False], True)


@pytest.mark.parametrize(
    "query",
    ['"kayak', "kayak AND NOT", "-kayak", "kayak*", "(kayak | x) & !y", "kayak'; --", "%kayak\\", "\0kayak"],
)
def test_quotes_and_operators_are_just_text(shelf, query):
    shelf.add("The kayak is red", "The canoe is green")
    assert shelf.find(query) == ["The kayak is red"]


@given(st.text(), st.text())
def test_any_text_can_be_indexed_and_asked_for(text, query):
    keywords = Keywords()
    keywords.put(0, text)
    terms.find_subject(text), terms.remove_terms(query, {"a"})
    assert 0 <= keywords.match(query).share[0] <= 1
    assert keywords.match(text).share[0] == pytest.approx(1 if terms.analyze_text(text) else 0)


@given(
    st.lists(st.sampled_from(["word ", "End. ", "\n\n", "山" * 300, "x" * 900, "🎉"]), max_size=30).map(
        "".join
    )
)
def test_chunks_are_short_and_leave_nothing_out(text):
    parts = list(chunks.split(text))
    assert all(0 < len(part.encode()) <= chunks.MAX_BYTES for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())
