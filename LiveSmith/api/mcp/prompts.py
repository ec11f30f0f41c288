"""The workflows as prompts, which a client offers its user as commands."""

import json

from ...agent.briefing.workflows import Workflow
from ...extensions.mcp.rpc import Code, Json, RpcError


def entry(name: str, workflow: Workflow) -> Json:
    arguments = [{"name": key, "description": hint, "required": False} for key, hint in workflow.arguments.items()]
    return {"name": name, "title": workflow.title, "description": workflow.description, "arguments": arguments}


def filled(workflow: Workflow, given: Json) -> Json:
    if given.keys() - workflow.arguments.keys() or not all(isinstance(value, str) for value in given.values()):
        raise RpcError(Code.INVALID_PARAMS, f"This prompt takes, as text: {', '.join(workflow.arguments)}.")
    said = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in given.items() if value.strip()]
    content = {"type": "text", "text": "\n\n".join([workflow.text, *said])}
    return {"description": workflow.description, "messages": [{"role": "user", "content": content}]}
