"""The SDK server with everything else that a proxy must not disturb. It takes the same arguments."""

import collections
import sys
from pathlib import Path
from typing import Annotated, Literal

import anyio
from mcp import Method, types
from mcp.server.mcpserver import Context, Elicit, Extension, ListRoots, Resolve, Sample
from pydantic import BaseModel

PAGE = 4
TASKS = "io.modelcontextprotocol/tasks"


class TaskId(types.RequestParams):
    task_id: str


class Task(types.Result):
    result_type: Literal["task"] = "task"
    task_id: str
    status: str = "working"


class TaskState(types.Result):
    status: str
    result: dict


GET_TASK = Method("tasks/get", TaskId, TaskState, name_param="taskId")


class Tasks(Extension):
    """The SDK has no tasks of its own in the modern era. `later` answers with one."""

    identifier = TASKS

    def methods(self):
        async def get(context, params):
            content = [{"type": "text", "text": f"{params.task_id} is done"}]
            return TaskState(status="completed", result={"content": content})

        return [GET_TASK.server_binding(get)]

    async def intercept_tool_call(self, params, context, call_next):
        if params.name == "later" and context.protocol_version >= "2026":
            return Task(task_id="tâche 1")
        return await call_next(context)

    def middleware_layers(self):
        return [in_pages]


async def in_pages(context, call_next):
    result = await call_next(context)
    if context.method != "tools/list":
        return result
    start = int((context.params or {}).get("cursor") or 0)
    more = {"nextCursor": str(start + PAGE)} if result["tools"][start + PAGE :] else {}
    return result | {"tools": result["tools"][start : start + PAGE]} | more


def build():
    server = sdk_server.build(extensions=[Tasks()])
    cancelled = collections.defaultdict(anyio.Event)

    class Topic(BaseModel):
        topic: str

    def which_topic():
        return Elicit("On which topic?", Topic)

    def verse(chosen: Annotated[Topic, Resolve(which_topic)]):
        text = types.TextContent(type="text", text=f"Write on {chosen.topic}.")
        return Sample([types.SamplingMessage(role="user", content=text)], max_tokens=20)

    def roots():
        return ListRoots()

    @server.tool()
    async def compose(
        written: Annotated[types.CreateMessageResult, Resolve(verse)],
        places: Annotated[types.ListRootsResult, Resolve(roots)],
    ) -> str:
        """Ask the user for a topic, then the model for a verse, and the client for its roots."""
        return f"{written.content.text} in {places.roots[0].uri}"

    @server.tool()
    async def hang(key: str, context: Context) -> str:
        """Report once, and then run until cancelled."""
        try:
            await context.report_progress(1)
            await anyio.sleep_forever()
        finally:
            cancelled[key].set()

    @server.tool()
    async def await_cancellation(key: str) -> str:
        """Return once the call to hang with this key has been cancelled."""
        await cancelled[key].wait()
        return "cancelled"

    @server.tool()
    async def touch(uri: str, context: Context) -> str:
        """Announce that a resource has changed."""
        if context.protocol_version >= "2026":
            await context.notify_resource_updated(uri)
        else:
            await context.session.send_resource_updated(uri)
        return "touched"

    @server.tool(structured_output=False)
    async def later() -> str:
        """Run as a task, where the era allows."""
        return "at once"

    return server


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from tests.support import sdk_server

    sdk_server.main(build)
