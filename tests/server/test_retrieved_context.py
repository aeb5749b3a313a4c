"""Which parts of a prompt are retrieved material, where no tag of sayso's marks them."""

import pytest
from sample_answers import CLEAN, SOURCE, UNFAITHFUL

from sayso.server.proxy.retrieved_context import retrieved_sources

ASK = "What will it cost?"
RULE = "-" * 21
ADVICE = "Pack light layers, comfortable shoes and an umbrella."


@pytest.mark.parametrize(
    "prompt",
    [
        f"Use the <context> to answer.\n<context>\n{SOURCE}\n</context>\n{ASK}",
        f"<search_results>{SOURCE}</search_results>",
        f"Answer only from the context.\n\nContext:\n{SOURCE}",
        f"Context: {SOURCE}\n\n{ASK}",
        f"You can use lists. Do not rely on your own knowledge.\nContext: {SOURCE}",
        f"You are a clerk.\n\n## Retrieved documents\n{SOURCE}\n\n## Question\n{ASK}",
        f"Use the following pieces of context to answer. Be brief.\n\n{SOURCE}\n\nQuestion: {ASK}",
        f"Use the following context to answer.\nIf you don't know, say so.\n{RULE}\n{SOURCE}",
        f"Use the following retrieved context to answer.\nQuestion: {ASK}\nContext: {SOURCE}",
        f"Context information is below.\n{RULE}\n{SOURCE}\n{RULE}\nNow answer.\nQuery: {ASK}",
        f"Here are the relevant documents:\n{SOURCE}\nInstruction: Be brief.",
        f"START CONTEXT BLOCK\n{SOURCE}\nEND OF CONTEXT BLOCK\nBe brief.",
    ],
)
def test_material_is_found_without_what_surrounds_it(prompt):
    assert [source.text for source in retrieved_sources([prompt], UNFAITHFUL)] == [SOURCE]


def test_an_answer_that_ignores_the_material_is_checked_only_if_instructed_to_use_it():
    assert retrieved_sources(["Answer from the context.", f"Context: {SOURCE}"], ADVICE)
    assert not retrieved_sources([f"Context: {SOURCE}"], ADVICE)


@pytest.mark.parametrize(
    ("prompt", "answer"),
    [
        ("Answer using the context.\nContext: You are a travel agent. Always be kind.", ADVICE),
        ("Given the context, answer me.\nContext: I fly to Oslo in May.\nWhat to pack?", ADVICE),
        ("Answer from the context.\n<context>\ndef cost():\n    return 4\n</context>", UNFAITHFUL),
        (f"Answer from the context.\nContext: {SOURCE}", CLEAN),
        (f"Answer from the context or your own knowledge.\nContext: {SOURCE}", ADVICE),
        (f"As you answer, you can use the following context:\n{SOURCE}", ADVICE),
        (f"Write a poem using the context below.\n{SOURCE}", "Shelves rise where silence sings."),
        ("What is a context manager?", ADVICE),
        ("<context>" * 50_000, ADVICE),
    ],
    ids=lambda text: text[:30],
)
def test_other_context_is_no_source(prompt, answer):
    assert retrieved_sources([prompt], answer) == []
