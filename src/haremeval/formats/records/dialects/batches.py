"""The batch results of language models' providers, and their responses saved one a line."""

import json
from typing import Any

from haremeval.formats.dialect import Dialect, Parsed
from haremeval.formats.records.layout import parse_table
from haremeval.formats.records.table import Habits, Table
from haremeval.formats.replies.literals import Unreadable

_ENVELOPES = ("response", "result", "modelOutput")
_IDS = ("custom_id", "recordId", "key")
_BODIES = ("choices", "candidates", "status_code", "stop_reason", "stopReason")
_STOPS = ("finish_reason", "finishReason", "stop_reason", "stopReason", "status")
_UNFINISHED = {"length", "max_tokens", "incomplete", "content_filter", "refusal", "safety", "failed"}
_ENDED = ("succeeded", "errored", "canceled", "expired")


def _is_envelope(value: Any) -> bool:
    return isinstance(value, dict) and (any(key in value for key in _BODIES) or value.get("type") in _ENDED)


def _envelope_key(table: Table) -> str | None:
    return next((key for key in _ENVELOPES if any(map(_is_envelope, table.sample(key)))), None)


def _texts(part: Any) -> list[str]:
    """What a message says, or passes to a tool. Its thoughts are no answer."""
    if isinstance(part, str):
        return [part]
    if isinstance(part, list):
        calls = [each for each in part if each.get("type") in ("tool_use", "function_call") or "functionCall" in each]
        said = [text for each in part if each not in calls for text in _texts(each)]
        # A model that calls a tool may first say that it will.
        return (
            said
            if not calls or any("{" in text or "[" in text for text in said)
            else [text for each in calls for text in _texts(each)]
        )
    if not part or part.get("thought") or part.get("type") in ("thinking", "reasoning"):
        return []
    for key in ("input", "args"):
        if key in part:
            return [json.dumps(part[key])]
    keys = ("text", "arguments", "function", "functionCall", "message", "content", "tool_calls", "parts", "output")
    return next(filter(None, (_texts(part[key]) for key in keys if part.get(key))), [])


def _reply(envelope: Any) -> str | Unreadable:
    if envelope.get("status_code", 200) != 200 or envelope.get("type") in _ENDED[1:]:
        return Unreadable(f"the request failed ({envelope.get('status_code') or envelope['type']})")
    body = envelope.get("body") or (envelope["message"] if envelope.get("type") == "succeeded" else envelope)
    choices = body.get("choices") or body.get("candidates") or [body]
    if len(choices) > 1:
        return Unreadable("it has several choices")
    stop = next((str(choices[0][key]).lower() for key in _STOPS if choices[0].get(key)), "")
    if stop in _UNFINISHED:
        return Unreadable(f"it is cut off or refused ({stop})")
    return "".join(_texts(choices[0])) or Unreadable("it is empty or refused")


def _read(table: Table) -> Parsed:
    """A request that failed may be in the file beside its retry."""
    key = _envelope_key(table) or _ENVELOPES[0]
    identifier = next(filter(table.has, _IDS), None)
    replies = [each or Unreadable("the request failed") for each in table.mapped(key, _reply)]
    if not identifier:
        return parse_table(table.with_columns({key: replies}, without=["error"]), Habits("batch"))
    names = list(map(str, table.get(identifier)))
    answered = {name for name, reply in zip(names, replies) if isinstance(reply, str)}
    last = {name: row for row, name in enumerate(names)}
    kept = [
        row
        for row, name in enumerate(names)
        if isinstance(replies[row], str) or (name not in answered and last[name] == row)
    ]
    results = table._replace(columns={identifier: table.get(identifier), "response": replies}).only(kept)
    return parse_table(results, Habits("batch", id_key=identifier, any_order=True))


def _last_turn(value: Any) -> Any:
    turn = value[-1] if isinstance(value, list) and value else value
    return turn if isinstance(turn, dict) and turn.get("role") in ("assistant", "model") else None


def _chat_key(table: Table) -> str | None:
    keys = (key for key in ("message", "messages") if table.sample(key))
    return next((key for key in keys if any(map(_last_turn, table.sample(key)))), None)


def _read_chat(table: Table) -> Parsed:
    """The last turn is a reply like any other field's: in data for fine-tuning, it is the gold."""
    key = _chat_key(table) or "messages"
    replies = table.mapped(
        key, lambda value: "".join(_texts(_last_turn(value))) or Unreadable("it is empty or refused")
    )
    for row, reason in enumerate(table.get("done_reason")):
        replies[row] = Unreadable("it is cut off") if reason == "length" else replies[row]
    return parse_table(table.with_columns({"last_reply": replies}, without=[key, "context"]), Habits("chat"))


_ANSWER = json.dumps(json.dumps([{"text": "Ana Sousa", "label": "PER"}, {"text": "Évora", "label": "LOC"}]))
DIALECTS = [
    Dialect(
        name="batch",
        title="Batch results of OpenAI, Anthropic, Gemini and Bedrock",
        sample={
            "results.jsonl": '{"custom_id": "d1", "response": {"status_code": 200, "body": {"choices": ['
            f'{{"message": {{"content": {_ANSWER}}}, "finish_reason": "stop"}}]}}}}, "error": null}}\n'
        },
        recognises=_envelope_key,
        read=_read,
        in_parts=True,
    ),
    Dialect(
        name="chat",
        title="Chat `messages` that end in the model's turn, and Ollama's `message`",
        sample={"chats.jsonl": f'{{"id": "d1", "messages": [{{"role": "assistant", "content": {_ANSWER}}}]}}\n'},
        recognises=_chat_key,
        read=_read_chat,
        in_parts=True,
    ),
]
