"""What language models write."""

import json

import pytest
from support import exact, lines, text_file

import haremeval
from haremeval import InputError

TEXTS = ["A Joana d'Arc [sic] & o Rui vivem em Faro.", "Chove muito hoje por aqui.", "O Banco de Faro abriu ontem."]
SPANS = [[[2, 13, "PER"], [24, 27, "PER"], [37, 41, "LOC"]], [], [[2, 15, "ORG"], [11, 15, "LOC"]]]
GOLD = lines(*({"id": f"d{n}", "text": text, "entities": spans} for n, (text, spans) in enumerate(zip(TEXTS, SPANS))))
LISTS = [[(text[start:end], label) for start, end, label in spans] for text, spans in zip(TEXTS, SPANS)]


def objects(listed):
    return [{"text": text, "type": label} for text, label in listed]


def replies(*texts, key="response"):
    return lines(*({"id": f"d{n}", key: text} for n, text in enumerate(texts)))


@pytest.mark.parametrize(
    "written",
    [
        lambda listed: json.dumps(objects(listed)),
        lambda listed: (
            f"Claro! Aqui [1] estão:\n```json\n{json.dumps({'entidades': objects(listed)}, indent=1)}\n```\nMais algo?"
        ),
        lambda listed: (
            f'<think>Talvez [{{"text": "x"}}]…</think>'
            f"The entities are {json.dumps({'entities': objects(listed), 'ok': True})}."
        ),
        lambda listed: json.dumps(json.dumps({"entities": objects(listed)})),
        lambda listed: json.dumps(objects(listed)).replace("}]", "},]"),
        lambda listed: "\n".join(map(json.dumps, objects(listed))) or "[]",
        lambda listed: f"```python\nentities = {listed}\n```",
        lambda listed: str([(label, text) for text, label in listed]),
        lambda listed: json.dumps({label: [t for t, own in listed if own == label] for label in ("PER", "LOC", "ORG")}),
    ],
)
def test_values(written):
    assert exact(GOLD, replies(*map(written, LISTS))) == (5, 5, 5)
    assert exact(GOLD, list(map(written, LISTS))) == (5, 5, 5)


STYLES = [
    "<{1}>{0}</{1}>",
    '<span class="{1}">{0}</span>',
    "<entity type='{1}'>{0}</entity>",
    "[{0}]({1})",
    "[{1} {0}]",
    "[{0} | {1}]",
]


def marked(style):
    def mark(text, label):
        return style.format(text, label)

    first = f"A {mark(LISTS[0][0][0], 'PER')} [sic] & o {mark('Rui', 'PER')} vivem em {mark('Faro', 'LOC')}."
    return [first, TEXTS[1], f"O {mark('Banco de ' + mark('Faro', 'LOC'), 'ORG')} abriu ontem."]


@pytest.mark.parametrize("style", STYLES)
def test_inline_marks(style):
    assert exact(GOLD, replies(*marked(style))) == exact(GOLD, text_file("\n".join(marked(style)))) == (5, 5, 5)
    changed = [f"Here is the text: {each}".replace("vivem", "moram").replace("&", "&amp;") for each in marked(style)]
    assert exact(GOLD, replies(*changed)) == (5, 5, 5)


@pytest.mark.parametrize(
    "bad",
    [
        '[{"text": "Rui", "type": "PER"}, {"text": "Fa',
        "Desculpe, não posso ajudar.",
        "",
        None,
        '{"entities": 3}',
        '[["Rui", "PER"]] ou [["Faro", "LOC"]]',
    ],
)
def test_a_bad_reply_counts_as_no_entities(bad, cli, write):
    run = write("run", replies(bad, "[]", json.dumps(objects(LISTS[2]))).data)
    result = haremeval.score(GOLD, run)
    assert (exact(GOLD, run), result.failed_replies, result.warnings) == ((5, 2, 2), 1, [])
    assert f"{run}:1: a reply failed" in cli("score", write("gold", GOLD.data), run).out


@pytest.mark.parametrize(
    "bad", ["A <PER>Joana d'Arc</PER> [sic] & o <PER>Ru", "Lamento, mas não sei responder a isso."]
)
def test_a_bad_inline_reply_too(bad):
    texts = [bad, *marked(STYLES[0])[1:]]
    for run in (replies(*texts), text_file("\n".join(texts))):
        assert (exact(GOLD, run), haremeval.score(GOLD, run).failed_replies) == ((5, 2, 2), 1)


def test_mostly_bad_replies_are_refused():
    with pytest.raises(InputError, match="2 of its 3 replies cannot be read"):
        haremeval.score(GOLD, replies("Não sei.", "Não sei.", json.dumps(objects(LISTS[2]))))


ENVELOPES = {
    "OpenAI": lambda name, text, is_whole: {
        "custom_id": name,
        "response": {
            "status_code": 200,
            "body": {"choices": [{"message": {"content": text}, "finish_reason": "stop" if is_whole else "length"}]},
        },
    },
    "OpenAI responses": lambda name, text, is_whole: {
        "custom_id": name,
        "response": {
            "status_code": 200,
            "body": {
                "status": "completed" if is_whole else "incomplete",
                "text": {"format": {"type": "text"}},
                "output": [
                    {"type": "reasoning", "summary": []},
                    {"type": "message", "content": [{"type": "output_text", "text": text}]},
                ],
            },
        },
    },
    "Anthropic": lambda name, text, is_whole: {
        "custom_id": name,
        "result": {
            "type": "succeeded",
            "message": {
                "content": [
                    {"type": "thinking", "thinking": "[]"},
                    {"type": "tool_use", "input": {"entities": json.loads(text)}},
                ],
                "stop_reason": "tool_use" if is_whole else "max_tokens",
            },
        },
    },
    "Gemini": lambda name, text, is_whole: {
        "key": name,
        "response": {
            "candidates": [
                {"content": {"parts": [{"text": text}]}, "finishReason": "STOP" if is_whole else "MAX_TOKENS"}
            ]
        },
    },
    "Bedrock": lambda name, text, is_whole: {
        "recordId": name,
        "modelOutput": {
            "output": {"message": {"content": [{"text": text}]}},
            "stopReason": "end_turn" if is_whole else "max_tokens",
        },
    },
}


@pytest.mark.parametrize("provider", ENVELOPES)
@pytest.mark.parametrize("name", ["d{}", "request-{}"])
def test_batch_results(provider, name):
    rows = [ENVELOPES[provider](name.format(n), json.dumps(objects(LISTS[n])), n != 2) for n in (2, 0, 1)]
    result = haremeval.score(GOLD, lines(*rows))
    assert (exact(GOLD, lines(*rows)), result.failed_replies) == ((5, 3, 3), 1)
    retried = ENVELOPES[provider](name.format(2), json.dumps(objects(LISTS[2])), True)
    assert exact(GOLD, lines(*rows, retried)) == (5, 5, 5)


def test_batch_results_never_pair_by_order():
    rows = [ENVELOPES["OpenAI"](name, "[]", True) for name in ("um", "dois", "três")]
    with pytest.raises(InputError, match="none of its IDs is in the gold"):
        haremeval.score([{"text": text, "entities": []} for text in TEXTS], lines(*rows))
