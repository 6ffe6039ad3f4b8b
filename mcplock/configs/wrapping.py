"""`wrap` and `unwrap` for whole configs: plan the change, prove it, and write it."""

import codecs
import os
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from mcplock import files, limits
from mcplock.configs import carriers, discover, document, entries, invocation, rewrite, syntax, wrapped
from mcplock.configs.document import Entry
from mcplock.configs.editor import Editor, Splice
from mcplock.configs.model import Configured, KeyPath, Target
from mcplock.configs.places import Place
from mcplock.core.launch.model import Launch, quoted
from mcplock.core.strictjson import Json
from mcplock.errors import McplockError

_WRITE_ATTEMPTS = 5
Edits: TypeAlias = dict[KeyPath, tuple[Configured, list[Splice]]]  # for each entry, what it must hold and how


class Request(NamedTuple):
    target: Target
    names: Collection[str] = ()  # all servers if empty
    undo: bool = False
    switches: Sequence[str] = ()  # of the proxy


class Step(NamedTuple):
    """The change to one server. Both lines are masked."""

    server: Configured  # as it is with no proxy around it
    before: str
    after: str


class Plan(NamedTuple):
    place: Place
    original: bytes
    data: bytes  # the whole file after the change
    steps: list[Step]
    names: set[str]  # of all servers in the file
    errors: list[McplockError]  # servers that cannot be changed


def plan_all(
    request: Request, explicit: Sequence[str], named: Iterable[str], user: bool
) -> tuple[list[Plan], list[McplockError]]:
    """The files that would change, and what cannot. With `explicit`, no other config is touched."""
    root = os.path.dirname(request.target.lock)
    found, _ = discover.locate(root, explicit, () if explicit else named, user)
    if not found:
        raise McplockError(
            f"No client config was found for {root}.", "Name one with --config, or try --user."
        )
    plans: list[Plan] = []
    errors = []
    for place in {os.path.realpath(place.path): place for place in reversed(found.values())}.values():
        try:
            plans.insert(0, plan(place, request))
        except McplockError as error:
            errors.append(error)
    if unknown := sorted(set(request.names).difference(*(made.names for made in plans))):
        hint = "`mcplock status` lists the servers."
        raise errors[0] if errors else McplockError(f'No config has a server "{unknown[0]}".', hint)
    return [made for made in plans if made.steps], errors + [error for made in plans for error in made.errors]


def plan(place: Place, request: Request) -> Plan:
    """Raises McplockError if the file cannot be read."""
    data = files.read_bytes(place.path, limits.CONFIG_BYTES)
    written = list(filter(entries.is_server, document.entries(document.parse(data, place), place)))
    made = Plan(place, data, data, [], {entry.name for entry in written}, [])
    chosen = [entry for entry in written if not request.names or entry.name in request.names]
    if not chosen:
        return made
    editor = Editor(files.decode(data, files.shown(place.path)), syntax.of(place.path))
    edits: Edits = {}
    for entry in chosen:
        editor.splices = []
        try:
            if server := _edit(editor, entry, request):
                edits[entry.at] = server, editor.splices
        except McplockError as error:
            made.errors.append(error)
    return _proven(made, editor, edits, request) if edits else made


def write(made: Plan, request: Request) -> None:
    """Clients write these files too and heed no lock, so the change is made again on what is there now."""
    path, agreed = made.place.path, made.steps
    with files.exclusive(path):
        for _ in range(_WRITE_ATTEMPTS):
            if files.read_bytes(path, limits.CONFIG_BYTES) == made.original:
                files.replace(path, made.data)
                return
            made = plan(made.place, request)
            if not made.steps and not made.errors:
                return  # another mcplock has done it
            if any(step not in agreed for step in made.steps) or not made.steps:
                break
    raise McplockError(
        f"{files.shown(path)} has changed meanwhile, and was left so.", "Run the command again."
    )


def _edit(editor: Editor, entry: Entry, request: Request) -> Configured | None:
    """Returns the server that the entry must hold afterwards, or None if there is nothing to do."""
    try:
        return (_unwrap if request.undo else _wrap)(editor, entry, request)
    except ValueError as error:
        raise _cannot(entry.name, entry.place, request, str(error)) from None
    except KeyError:  # it is in the data, but not in the text
        raise _cannot(entry.name, entry.place, request, "part of it comes from a YAML alias") from None


def _wrap(editor: Editor, whole: Entry, request: Request) -> Configured | None:
    server, entry = discover.configured(whole, "", request.target), entries.connection(whole)
    launch = server.launch
    if server.disabled and not (request.names and (launch.argv or launch.url)):
        return None
    call = wrapped.call_in(entry)
    if call and not server.wrapped:
        raise ValueError("its proxy is another mcplock, or has another name, lock or policy; unwrap it first")
    present = call.options if call else {}
    options = [] if "--policy" in present else invocation.policy_option(entry, launch, request.target)
    options += [switch for switch in request.switches if switch not in present]
    if call:
        rewrite.add_options(editor, entry, call, options)
        return server if options else None
    if ours := [name for name, _ in launch.env if name.startswith((carriers.HELD, *carriers.SUPPLIED))]:
        raise ValueError(f"the proxy would take its variable {ours[0]} for its own; rename that")
    proxy = invocation.command(entry, launch, request.target.lock) + options
    supplied = invocation.supplied(entry, launch)
    if launch.url:
        rewrite.wrap_remote(editor, entry, proxy, supplied)
    else:
        rewrite.wrap_local(editor, entry, proxy, supplied, invocation.held(entry, launch))
    return server


def _unwrap(editor: Editor, whole: Entry, request: Request) -> Configured | None:
    """Any mcplock's entry will do, since an installation or a lock may have moved."""
    entry = entries.connection(whole)
    # What is wrong with an entry that has no proxy is no matter for `unwrap`.
    if "mcplock" not in str(entry.body) or not (call := wrapped.call_in(entry)):
        return None
    if not (before := wrapped.unwrapped(entry, call)):
        raise ValueError("it is not as `wrap` wrote it, so restore its command or URL by hand")
    if call.inner:
        rewrite.unwrap_local(editor, entry, call)
    else:
        rewrite.unwrap_remote(editor, entry, before)
    return discover.configured(before, "", request.target)


def _proven(made: Plan, editor: Editor, edits: Edits, request: Request) -> Plan:
    """Reads the result back. If it is not what was meant, the entries that spoil it are left out."""
    attempt = partial(_attempt, made, editor, request)
    if result := attempt(edits):
        return result
    sound = {at: edit for at, edit in edits.items() if attempt({at: edit})}
    result = attempt(sound)
    for at in edits.keys() - (sound.keys() if result else set()):
        cause = "the way it is written cannot be edited safely; write it out plainly"
        made.errors.append(_cannot(edits[at][0].name, made.place, request, cause))
    return result or made


def _attempt(made: Plan, editor: Editor, request: Request, edits: Edits) -> Plan | None:
    editor.splices = [splice for _, splices in edits.values() for splice in splices]
    data = codecs.BOM_UTF8 * made.data.startswith(codecs.BOM_UTF8) + editor.result().encode()
    steps = []
    try:
        old, new = (document.parse(text, made.place) for text in (made.data, data))
        before, after = (
            {entry.at: entry for entry in document.entries(one, made.place)} for one in (old, new)
        )
        for at, (meant, _) in edits.items():
            got = discover.configured(after[at], "", request.target)
            if got.wrapped == request.undo or got.launch.as_json() != meant.launch.as_json():
                return None
            steps.append(Step(meant, _line(before[at], meant.launch), _line(after[at], meant.launch)))
    except (McplockError, KeyError):
        return None
    return made._replace(data=data, steps=steps) if _same_but_for(old, new, set(edits), ()) else None


def _same_but_for(old: Json, new: Json, changed: set[KeyPath], at: KeyPath) -> bool:
    if at in changed or old is new:
        return True
    if not any(path[: len(at)] == at for path in changed):
        return bool(old == new)
    keys, others = (list(one if isinstance(one, dict) else range(len(one))) for one in (old, new))
    return keys == others and all(_same_but_for(old[key], new[key], changed, (*at, key)) for key in keys)


def _line(whole: Entry, launch: Launch) -> str:
    """What the entry starts, with no secret in it."""
    entry = entries.connection(whole)
    if not (call := wrapped.call_in(entry)):
        return launch.command_line()
    proxy = entries.words(entry.body)[: call.length]
    line = " ".join(map(quoted, proxy))
    if call.inner:
        line += " " + launch.command_line()
    ours = (carriers.HELD, *carriers.SUPPLIED)
    added = [name for name in entries.variables(entry.body) if not call.inner or name.startswith(ours)]
    return f"{line}  (with {', '.join(added)} in {entry.client.env})" if added else line


def _cannot(name: str, place: Place, request: Request, cause: str) -> McplockError:
    verb = "unwrapped" if request.undo else "wrapped"
    return McplockError(f'{files.shown(place.path)}: the server "{name}" cannot be {verb}: {cause}.')
