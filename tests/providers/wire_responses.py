"""OpenAI Responses, for a client that stores nothing."""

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

KNOWN = "model instructions input tools stream store include prompt_cache_key max_output_tokens reasoning"


def check(body, memory, flavour):
    check_parameters(body, KNOWN)
    require(body.get("store") is False, "Store must be set to false.")
    require(len(body.get("prompt_cache_key", "")) <= 64, "prompt_cache_key is too long.")
    tools = body.get("tools", [])
    if flavour == "chatgpt":
        require("max_output_tokens" not in body, "subscription_sharing_unsupported_capability")
        require(all(each["type"] == "namespace" and each["description"] for each in tools), "Use a namespace.")
        calls = [item for item in body["input"] if item.get("type") == "function_call"]
        require(all(call["namespace"] == tools[0]["name"] for call in calls if tools), "Unknown namespace.")
        tools = [tool for each in tools for tool in each["tools"]]
    for tool in (each for each in tools if each != {"type": "web_search"}):
        require(tool["type"] == "function" and tool.get("strict") is False, "Invalid schema for a strict function.")
        check_tool(tool["name"], tool["parameters"])
    items, unanswered, called = body["input"], set(), set()
    for index, item in enumerate(items):
        kind = item.get("type", "message")
        if turn := memory.get(item.get("call_id") if kind == "function_call" else item.get("id")):
            require(
                all(each in items for each in turn), "An item was provided without the rest of its turn, unchanged."
            )
        if kind == "reasoning":
            require(item.get("encrypted_content") == sign(item["id"], body["model"]), "Could not decrypt reasoning.")
            following = items[index + 1 : index + 2]
            require(following and following[0].get("id"), "Reasoning was provided without its required following item.")
        elif kind == "function_call":
            check_name(item["name"])
            check_arguments(item["arguments"])
            require(item["call_id"] not in called and len(item["call_id"]) <= 64, "Invalid call_id.")
            unanswered.add(item["call_id"])
            called.add(item["call_id"])
        elif kind == "function_call_output":
            require(item["call_id"] in unanswered, f"No tool call found for output {item['call_id']}.")
            _check_content(item["output"])
            unanswered.remove(item["call_id"])
        elif kind != "web_search_call":
            require(kind == "message" and item["role"] in ("user", "assistant") and item["content"], "Invalid item.")
            _check_content(item["content"] if item["role"] == "user" else "")
    require(not unanswered, f"No tool output found for function call {unanswered}.")


def _check_content(content):
    for part in () if isinstance(content, str) else content:
        if part["type"] == "input_image":
            check_base64(part["image_url"], *IMAGES)
        elif part["type"] == "input_file":
            check_base64(part["filename"] and part["file_data"], "application/pdf")
        elif part["type"] == "input_audio":
            check_base64(part["audio_url"], "audio/wav", "audio/mpeg")
        else:
            require(part["type"] == "input_text" and part["text"], "Invalid content part.")


def events(body, reply, number, memory, flavour):
    for sequence, (kind, fields) in enumerate(_events(body, reply, number, memory)):
        yield {"type": f"response.{kind}", "sequence_number": sequence, **fields}


def _events(body, reply, number, memory):
    response = {"id": f"resp_{number}", "object": "response", "created_at": 1, "model": body["model"], "output": []}
    response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "status": "in_progress"}
    yield "created", {"response": response}
    output = []
    for index, (item, blank, deltas) in enumerate(_items(body, reply, number)):
        yield "output_item.added", {"output_index": index, "item": item | blank}
        for kind, fields in deltas:
            yield kind, {"item_id": item["id"], "output_index": index, **fields}
        yield "output_item.done", {"output_index": index, "item": item}
        output.append(item)
    for item in output:
        memory[item.get("call_id", item["id"])] = [each for each in output if each["type"] != "function_call"]
    read, cached, written = reply["usage"]
    usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    usage["input_tokens_details"] = {"cached_tokens": cached, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    reason = {"length": "max_output_tokens", "refused": "content_filter"}.get(reply["stop"])
    status = "incomplete" if reason else "completed"
    end = {"status": status, "output": output, "usage": usage, "incomplete_details": reason and {"reason": reason}}
    yield status, {"response": response | end}


def _items(body, reply, number):
    """Each finished item, what it lacks when it is first announced, and its deltas."""
    if thinking := reply["thinking"]:
        item = {"type": "reasoning", "id": f"rs_{number}", "summary": [{"type": "summary_text", "text": thinking}]}
        deltas = [("reasoning_summary_part.added", {"summary_index": 0, "part": {"type": "summary_text", "text": ""}})]
        deltas += [
            ("reasoning_summary_text.delta", {"summary_index": 0, "delta": each}) for each in pieces(thinking, reply)
        ]
        secret = sign(item["id"], body["model"])
        yield item | {"encrypted_content": secret}, {"summary": [], "encrypted_content": secret[:4]}, deltas
    if query := reply["search"]:
        sources = [{"type": "url", "url": url} for url, _ in reply["pages"]]
        item = {"type": "web_search_call", "id": f"ws_{number}", "status": "completed" if sources else "failed"}
        item["action"] = {"type": "search", "queries": [query], "sources": sources}
        yield item, {"status": "in_progress", "action": {"type": "search"}}, [("web_search_call.searching", {})]
    if text := reply["text"]:
        span = {"type": "url_citation", "start_index": 0, "end_index": len(text)}
        cited = [span | {"url": url, "title": title} for url, title in reply["pages"]]
        part = {"type": "output_text", "text": text, "annotations": cited}
        item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed", "content": [part]}
        deltas = [("content_part.added", {"content_index": 0, "part": part | {"text": ""}})]
        deltas += [
            ("output_text.delta", {"content_index": 0, "logprobs": [], "delta": each}) for each in pieces(text, reply)
        ]
        phase = "commentary" if reply["calls"] else "final_answer"
        yield item | {"phase": phase}, {"content": [], "status": "in_progress"}, deltas
    for index, call in enumerate(reply["calls"]):
        item = {"type": "function_call", "id": f"fc_{number}_{index}", "call_id": f"call_{number}_{index}", **call}
        if (first := body.get("tools", [{}])[0]).get("type") == "namespace":
            item["namespace"] = first["name"]
        deltas = [("function_call_arguments.delta", {"delta": each}) for each in pieces(call["arguments"], reply)]
        yield item | {"status": "completed"}, {"arguments": "", "status": "in_progress"}, deltas
