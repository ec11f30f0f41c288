"""Errors as the vendors word them, and the checks that all protocols share."""

import hashlib
import json
import re

# status, code, message: OpenAI's, then Anthropic's.
ERRORS = {
    "key": (
        (401, "invalid_api_key", "Incorrect API key provided: KEY."),
        (401, "authentication_error", "invalid x-api-key"),
    ),
    "model": (
        (404, "model_not_found", "The model `MODEL` does not exist or you do not have access to it."),
        (404, "not_found_error", "model: MODEL"),
    ),
    "credit": (
        (429, "insufficient_quota", "You exceeded your current quota, please check your plan and billing details."),
        (400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    ),
    "context": (
        (400, "context_length_exceeded", "Your input exceeds the context window of this model."),
        (400, "invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum"),
    ),
    "rate": (
        (429, "rate_limit_exceeded", "Rate limit reached for requests."),
        (429, "rate_limit_error", "This request would exceed your rate limit."),
    ),
    "overloaded": ((503, "server_is_overloaded", "The server is overloaded."), (529, "overloaded_error", "Overloaded")),
    "server": ((500, "server_error", "The server had an error."), (500, "api_error", "Internal server error")),
}

IMAGES = ("image/png", "image/jpeg", "image/webp")


class Invalid(Exception):
    pass


def error(protocol, name, invalid=""):
    """The status and body of a named error, or of a 400 that says `invalid`."""
    status, code, message = ERRORS[name][protocol == "anthropic"] if name else (400, "invalid_request_error", invalid)
    if protocol == "anthropic":
        return status, {"type": "error", "error": {"type": code, "message": message}}
    kind = "invalid_request_error" if status in (400, 401, 404) else code
    return status, {"error": {"message": message, "type": kind, "param": None, "code": code}}


def require(condition, message):
    if not condition:
        raise Invalid(message)


def check_parameters(body, known):
    for name, value in body.items():
        require(name in known.split(), f"Unknown parameter: '{name}'.")
        require(value is not None and value != [], f"'{name}' must be left out, not null or empty.")
    require(body.get("stream") is True, "This server only streams.")
    require(len(body.get("tools", ())) <= 128, "Too many tools.")


def check_base64(text, *media_types):
    """With media types, it is a data URL."""
    head, _, data = text.rpartition(",")
    require(head in [f"data:{each};base64" for each in media_types] if media_types else not head, "Invalid data URL.")
    require(data and len(data) % 4 == 0 and re.fullmatch(r"[A-Za-z0-9+/]+={0,2}", data), "Invalid base64.")


def check_name(name):
    require(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name), f"Invalid tool name: {name!r}.")


def check_arguments(text):
    try:
        require(isinstance(strict_json(text), dict), "Arguments must be an object.")
    except ValueError:
        raise Invalid("Failed to parse tool call arguments as JSON.") from None


def check_tool(name, schema, gemini=False):
    check_name(name)
    require(schema.get("type") == "object", "A tool's schema must have type 'object'.")
    require(not {"oneOf", "anyOf", "allOf"} & set(schema), "oneOf, anyOf and allOf are not supported at the top level.")
    for node in _nodes(schema):
        require(node.get("type") != "array" or "items" in node, "array schema missing items")
        require("pattern" not in node and node.get("maxLength", 0) < 2000, "failed to parse grammar")
        if gemini:
            refused = {"$ref", "$schema", "const", "additionalProperties", "exclusiveMinimum", "exclusiveMaximum"}
            require(not refused & set(node), f"Unknown name {refused & set(node)}: Cannot find field.")
            require("anyOf" in node or isinstance(node.get("type"), str), "Proto field is not repeating.")
            require(all(isinstance(each, str) for each in node.get("enum", ())), "enum: only allowed for STRING type")
            require(
                node is schema or node.get("type") != "object" or node.get("properties"),
                "properties: should be non-empty",
            )


def _nodes(node):
    if isinstance(node, dict):
        yield node
        children = [*node.get("properties", {}).values(), *node.get("anyOf", ()), *node.get("oneOf", ())]
        for child in (*children, node.get("items"), node.get("additionalProperties")):
            yield from _nodes(child)


def strict_json(text):
    def refuse(constant):
        raise ValueError(constant)

    value = json.loads(text, parse_constant=refuse)
    json.dumps(value, ensure_ascii=False).encode("utf-8")  # Raises for half a surrogate pair.
    return value


def sign(*parts):
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def pieces(text, reply):
    return [text[start : start + reply["piece"]] for start in range(0, len(text), reply["piece"])]
