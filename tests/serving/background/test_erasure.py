import pytest

from chat import replies
from memory import reminders
from memory.forgetting import erasure
from memory.sessions import sessions
from serving import turns
from serving.background import questions, research_tools, runs
from serving.models import Receipt, Run, Step
from tests.memory.stories import remember
from tests.serving.background.conftest import answered, work

FACT = "Marta keeps a quagga in Porto"


def kept():
    return str([list(model.objects.values()) for model in (Run, Receipt, Step)]).lower()


def test_a_report_goes_with_a_memory_that_it_reworded_and_so_do_its_copies(
    on, api, endpoint, owner, agent, soul
):
    [memory] = remember(owner, soul, FACT)
    endpoint.route("batch")
    endpoint.says("Her pet:\nan extinct zebra.", "Nothing is known.")
    report, other = answered(agent, soul, "What about Marta?"), answered(agent, soul, "Taxes due when?")
    assert "zebra" in api.post("bootstrap", {}, Idempotency_Key="k").json()["prompt"]
    reply = replies.begin(turns.start(agent, soul, sessions.start(agent, soul)[0].pk, "Hello"))
    reply.steps.create(owner=soul.owner, round=1, tool="read_unprompted", result=report.text)

    erasure.erase_memory(owner, soul, memory.pk)
    assert ("zebra" in kept(), "zebra" in api.prompt()) == (False, False)
    assert (runs.get(owner, soul, report.pk).tokens, runs.get(owner, soul, other.pk).text) == (
        report.tokens,
        "Nothing is known.",
    )


@pytest.mark.parametrize("text", [FACT, "A quagga", "玛尔塔在波尔图养了一只quagga和蜜蜂"])
def test_a_message_or_question_that_quotes_a_memory_goes_with_it(on, owner, agent, soul, text):
    reminders.add(owner, soul, f"Tell Rui: {text.upper()}!")
    answered(agent, soul, f"{text}, since when?")
    assert Run.objects.count() == 2
    erasure.erase_memory(owner, soul, remember(owner, soul, text)[0].pk)
    work()
    assert "quagga" not in kept()


def test_a_job_that_has_seen_the_memory_cannot_report(on, owner, agent, soul):
    [memory] = remember(owner, soul, FACT)
    run = runs.claim(questions.ask(agent, soul, "What about Marta?").pk)
    research_tools.ResearchTools(run).search_memories("Marta")
    erasure.erase_memory(owner, soul, memory.pk)
    with pytest.raises(runs.RunEnded):
        runs.finish(run, FACT)


def test_a_session_takes_the_questions_of_its_turns_and_those_that_quote_it(on, owner, agent, soul):
    session = sessions.start(agent, soul)[0]
    turn = turns.start(agent, soul, session.pk, f"Guess what. {FACT}. Nobody knows.")
    answered(agent, soul, "Who owns a quagga?")
    turns.finish(agent, soul, session.pk, turn.pk, "Noted", None)
    answered(agent, soul, f"Is it true that {FACT}?")
    answered(agent, soul, "a quagga in Porto?")
    other = answered(agent, soul, "Which rent falls due")
    erasure.erase_session(owner, soul, session.pk)
    assert ("quagga" in kept(), list(Run.objects.filter(erased=False))) == (False, [other])
