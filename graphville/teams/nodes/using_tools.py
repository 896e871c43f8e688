"""Use tools: in each round, each member tells the others what it saw, and makes one call."""

from langgraph.runtime import Runtime

from graphville.teams.nodes.state import Step, TaskContext, TaskState
from graphville.teams.questions.use_tool import UseTool
from graphville.teams.tools.tool import NO_TOOL, ToolCall


async def use_tool(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    """A member who calls no tool leaves the rounds. After its last call it speaks once more, if
    there is anyone to tell. It reads the others only to choose a call, and not before it has
    said what its own first result shows."""
    context, (member, *waiting), steps = runtime.context, state["waiting"], state["steps"]
    assert context.toolbox
    calls = calls_of(member, steps)
    hears = 1 < len(calls) < context.options.rounds
    question = UseTool(
        tools=context.toolbox.descriptions,
        task=context.task.brief.text,
        messages=messages(steps, None if hears else member),
        member=member,
        profile=context.profile(member),
        memories=state["notes"],
        last_call=calls[-1].request if calls else "",
        last_result=calls[-1].shown(context.options.result_length) if calls else "",
        last_failed=bool(calls) and calls[-1].failed,
        calls_made=len(calls),
        calls_left=context.options.rounds - len(calls),
    )
    action, call = await context.ask(question, member, "use_tool"), None
    if action.tool != NO_TOOL:
        when = (context.tick, len(calls), member)
        call = await context.toolbox.call(action.tool, action.arguments, *when)
        if question.calls_left > 1 or len(context.members) > 1:
            waiting.append(member)
    step = Step(
        round=len(calls) + 1, member=member, notes=state["notes"], message=action.message, call=call
    )
    return {"waiting": waiting, "steps": [*steps, step]}


def messages(steps: list[Step], only: str | None = None) -> list[str]:
    return [f"{s.member}: {s.message}" for s in steps if s.message and only in (None, s.member)]


def calls_of(member: str, steps: list[Step]) -> list[ToolCall]:
    return [step.call for step in steps if step.call and step.member == member]


def evidence_of(member: str, steps: list[Step]) -> ToolCall | None:
    """The call that a member answers from: its last that worked, or else its last."""
    return max(reversed(calls_of(member, steps)), key=lambda call: not call.failed, default=None)
