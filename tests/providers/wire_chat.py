"""Chat Completions, plain or with a compatible server's habits."""

from errors import (
    IMAGES,
    check_arguments,
    check_base64,
    check_name,
    check_parameters,
    check_tool,
    pieces,
    require,
    sign,
)

KNOWN = "model messages tools stream max_tokens max_completion_tokens reasoning_effort"
UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def check(body, memory, flavour):
    check_parameters(body, KNOWN if flavour == "gemini" else f"{KNOWN} stream_options prompt_cache_key")
    for tool in body.get("tools", ()):
        require(tool["type"] == "function", "Unknown tool type.")
        check_tool(tool["function"]["name"], tool["function"]["parameters"], flavour == "gemini")
    unanswered, last = [], ""
    for message in body["messages"]:
        role, calls = message["role"], message.get("tool_calls", ())
        require(role in ("system", "user", "assistant", "tool"), f"Unknown role {role}.")
        require(role != last or role == "tool", "Conversation roles must alternate.")
        require(message.get("content") or calls, "A message needs content or tool_calls.")
        require(calls != [], "tool_calls must not be empty.")
        last = role
        for part in message["content"] if isinstance(message.get("content"), list) else ():
            require(part["type"] == "text" or role == "user", "Only a user message can hold files.")
            _check_part(part)
        if role == "tool":
            require(message["tool_call_id"] in unanswered, "A tool message must answer a preceding call.")
            unanswered.remove(message["tool_call_id"])
            continue
        require(not unanswered, f"These tool_call_ids did not have response messages: {unanswered}")
        for call in calls:
            check_name(call["function"]["name"])
            check_arguments(call["function"]["arguments"])
            require(0 < len(call["id"]) <= 40 and call["id"] not in unanswered, "Invalid tool call id.")
            unanswered.append(call["id"])
        if calls:
            _check_reasoning(message, memory.get(calls[0]["id"]), flavour)
    require(not unanswered, f"These tool_call_ids did not have response messages: {unanswered}")
    require(last in ("user", "tool"), "The last message must be the user's or a tool's.")


def _check_part(part):
    inner = part[part["type"]]
    if part["type"] == "image_url":
        check_base64(inner["url"], *IMAGES)
    elif part["type"] == "file":
        check_base64(inner["filename"] and inner["file_data"], "application/pdf")
    elif part["type"] == "input_audio":
        require(inner["format"] in ("wav", "mp3"), "Invalid audio format.")
        check_base64(inner["data"])
    else:
        require(part["type"] == "text" and inner, "Invalid content part.")


def _check_reasoning(message, issued, flavour):
    if flavour == "gemini":
        given = message["tool_calls"][0].get("extra_content")
        require(given == (issued or UNSIGNED), "Function call is missing a thought_signature.")
    elif flavour == "openrouter":
        require(message.get("reasoning_details") == issued, "reasoning_details must be passed back unchanged.")
    elif flavour == "deepseek" or issued:
        require(message.get("reasoning_content") == (issued or ""), "reasoning_content must be passed back.")
    else:
        require("reasoning_content" not in message, "Unknown field reasoning_content.")


def events(body, reply, number, memory, flavour):
    def chunk(choices, **more):
        head = {"id": f"chatcmpl-{number}", "object": "chat.completion.chunk", "created": 1, "model": body["model"]}
        return head | {"choices": choices} | more

    def delta(finish=None, **fields):
        return chunk([{"index": 0, "delta": fields, "finish_reason": finish}])

    yield delta(role="assistant", content="")
    issued = reply["thinking"]
    detail = {"type": "reasoning.text", "index": 0, "format": "anthropic-claude-v1"}
    for piece in pieces(reply["thinking"], reply):
        if flavour == "openrouter":
            yield delta(reasoning=piece, reasoning_details=[detail | {"text": piece}])
        elif flavour != "gemini":
            yield delta(reasoning_content=piece)
    if flavour == "openrouter":
        signed, opaque = detail | {"signature": sign(number)}, {"type": "reasoning.encrypted", "data": "x", "index": 1}
        issued = [signed | {"text": issued}, opaque]
        yield delta(reasoning_details=[signed | {"text": ""}, opaque])
    for piece in pieces(reply["text"], reply):
        yield delta(content=piece)
    for index, call in enumerate(reply["calls"]):
        start = {"id": f"call_{number}_{index}", "type": "function"}
        if flavour == "gemini":
            yield delta(tool_calls=[start | {"function": call}])
            if not index:
                issued = {"google": {"thought_signature": sign(number)}}
                yield delta(tool_calls=[{"extra_content": issued}])
        else:
            yield delta(tool_calls=[start | {"index": index, "function": {"name": call["name"], "arguments": ""}}])
            for piece in pieces(call["arguments"], reply):
                yield delta(tool_calls=[{"index": index, "function": {"arguments": piece}}])
        memory[start["id"]] = issued
    usual = "tool_calls" if reply["calls"] and flavour != "gemini" else "stop"
    yield delta({"length": "length", "refused": "content_filter"}.get(reply["stop"], usual))
    if body.get("stream_options", {}).get("include_usage"):
        read, cached, written = reply["usage"]
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        yield chunk([], usage=usage | {"prompt_tokens_details": {"cached_tokens": cached}})
    yield "[DONE]"
