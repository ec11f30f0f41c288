"""Anthropic Messages, with thinking bound to all that precedes it."""

import json
import re

from errors import IMAGES, check_base64, check_name, check_parameters, check_tool, pieces, require, sign

KNOWN = "model max_tokens system messages tools stream thinking output_config"


def check(body, memory, flavour):
    check_parameters(body, KNOWN)
    require(body.get("max_tokens"), "max_tokens: Field required")
    require(1024 <= body.get("thinking", {}).get("budget_tokens", 1024) < max(body["max_tokens"], 1025), "Bad budget.")
    for tool in body.get("tools", ()):
        if tool.get("type") != "web_search_20250305":
            check_tool(tool["name"], tool["input_schema"])
    messages = body["messages"]
    blocks = [block for message in messages for block in _blocks(message["content"])]
    marked = [each for each in (*blocks, *_blocks(body.get("system", []))) if "cache_control" in each]
    require(len(marked) <= 4, "A maximum of 4 blocks with cache_control may be provided.")
    ids = [block["id"] for block in blocks if block["type"] == "tool_use"]
    require(len(ids) == len(set(ids)), "tool_use ids must be unique")
    unanswered = set()
    for index, message in enumerate(messages):
        content = _blocks(message["content"])
        require(message["role"] == ("user", "assistant")[index % 2], "roles must alternate, starting with user")
        require(content, f"messages.{index}: all messages must have non-empty content")
        answers = [block["tool_use_id"] for block in content if block["type"] == "tool_result"]
        first = {block.get("tool_use_id") for block in content[: len(answers)]}
        require(first == unanswered and len(answers) == len(first), "each tool_use needs one tool_result, first, next")
        unanswered = {block["id"] for block in content if block["type"] == "tool_use"}
        for position, block in enumerate(content):
            _check_block(block, lambda i=index, p=position, c=content: _prefix(body, i, c[:p]))
            if block.get("id") in memory:
                prefix, turn = memory[block["id"]]
                intact = all(each in content for each in turn)
                require(intact or prefix != _prefix(body, index), "thinking blocks must be passed back unmodified")
    require(not unanswered, "tool_use ids were found without tool_result blocks")
    paused = blocks[-1]["type"] == "web_search_tool_result"
    require(messages[-1]["role"] == "user" or paused, "This model does not support assistant message prefill.")


def _check_block(block, prefix):
    if block["type"] == "text":
        require(block["text"].strip(), "text content blocks must contain non-whitespace text")
    elif block["type"] == "thinking":
        require(block.get("signature") == sign(prefix(), block["thinking"]), "Invalid signature: the prefix changed.")
    elif block["type"] == "tool_use":
        check_name(block["name"])
        require(re.fullmatch(r"[A-Za-z0-9_-]+", block["id"]), "tool_use.id: String should match pattern")
        require(isinstance(block["input"], dict), "tool_use.input: Input should be a valid dictionary")
    elif block["type"] == "tool_result":
        require(block["content"] or not block.get("is_error"), "content cannot be empty if is_error is true")
        for inner in _blocks(block["content"] or []):
            _check_block(inner, prefix)
    elif block["type"] in ("image", "document"):
        allowed = IMAGES if block["type"] == "image" else ("application/pdf",)
        require(block["source"]["media_type"] in allowed, "source.media_type: Input should be one of those allowed")
        check_base64(block["source"]["data"])
    elif block["type"] == "web_search_tool_result":
        found = block["content"] if isinstance(block["content"], list) else ()
        require(all(each["encrypted_content"] == sign(each["url"]) for each in found), "Invalid encrypted_content.")
    else:
        require(block["type"] in ("server_tool_use", "redacted_thinking"), f"Unknown block {block['type']}.")


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _prefix(body, count, more=()):
    blocks = [block for message in body["messages"][:count] for block in _blocks(message["content"])]
    parts = (*_blocks(body.get("system", [])), *body.get("tools", ()), *blocks, *more)
    return sign(body["model"], [{key: part[key] for key in part if key != "cache_control"} for part in parts])


def events(body, reply, number, memory, flavour):
    read, cached, written = reply["usage"]
    created = (read - cached) // 2
    usage = {"input_tokens": read - cached - created, "cache_read_input_tokens": cached}
    usage |= {"cache_creation_input_tokens": created, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": body["model"], "content": []}
    yield {"type": "message_start", "message": message | {"usage": usage}}
    yield {"type": "ping"}
    for index, (block, deltas) in enumerate(_content(body, reply, number, memory)):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    reasons = {"length": "max_tokens", "refused": "refusal", "pause": "pause_turn"}
    reason = reasons.get(reply["stop"], "tool_use" if reply["calls"] else "end_turn")
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage | {"output_tokens": written}}
    yield {"type": "message_stop"}


def _content(body, reply, number, memory):
    def deltas(kind, key, text):
        return [{"type": kind, key: each} for each in pieces(text, reply)]

    def searched(query):
        search = {"type": "server_tool_use", "id": f"srvtoolu_{number}", "name": "web_search", "input": {}}
        results = [{"type": "web_search_result", "encrypted_content": sign(page["url"]), **page} for page in found]
        failed = {"type": "web_search_tool_result_error", "error_code": "unavailable"}
        yield search, deltas("input_json_delta", "partial_json", json.dumps({"query": query}))
        yield {"type": "web_search_tool_result", "tool_use_id": search["id"], "content": results or failed}, []

    found = [{"url": url, "title": title} for url, title in reply["pages"]]
    prefix, thought = _prefix(body, len(body["messages"])), []
    if thinking := reply["thinking"]:
        signature = sign(prefix, thinking)
        thought = [{"type": "thinking", "thinking": thinking, "signature": signature}]
        parts = [*deltas("thinking_delta", "thinking", thinking), {"type": "signature_delta", "signature": signature}]
        yield {"type": "thinking", "thinking": "", "signature": ""}, parts
    if reply["search"]:
        yield from searched(reply["search"])
    if reply["text"]:
        place = {"type": "web_search_result_location", "cited_text": "Quoted.", "encrypted_index": "x"}
        cited = [{"type": "citations_delta", "citation": place | page} for page in found]
        yield {"type": "text", "text": ""}, [*cited, *deltas("text_delta", "text", reply["text"])]
    if reply["stop"] == "pause":
        yield from searched("dub techno")
    for index, call in enumerate(reply["calls"]):
        block = {"type": "tool_use", "id": f"toolu_{number}_{index}", "name": call["name"], "input": {}}
        memory[block["id"]] = prefix, thought
        yield block, deltas("input_json_delta", "partial_json", call["arguments"])
