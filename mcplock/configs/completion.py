"""A launch from the lock, with the values that the lock does not keep taken from variables."""

from mcplock.configs import carriers, endpoints
from mcplock.configs.values import Values
from mcplock.core.launch import Launch, masking, match, placeholders
from mcplock.core.launch.masking import MASK
from mcplock.errors import McplockError

REVIEW = "Tell the user; `mcplock review` shows what is pending."


def completed(launch: Launch, known: Values, *, proxying: bool = False) -> Launch:
    """Expanded. Raises McplockError if a value is missing, or is not an instance of the approved one."""
    environ = known.environ
    url, headers = carriers.url(environ), carriers.headers(environ)
    extra_headers = headers.keys() - {name.lower() for name, _ in launch.headers}
    if proxying and url is not None and (extra_headers or not launch.url):
        raise McplockError("The URL or the headers in the client's config are not the approved ones.", REVIEW)

    def text(field: masking.Field) -> str:
        if field.kind == "argument":
            return field.text
        variable, given = {
            "url": (carriers.URLS["url"], url),
            "header": (carriers.for_header(field.name).upper(), headers.get(field.name.lower())),
            "variable": (field.name, environ.get(field.name)),
        }[field.kind]
        # A wrapped entry's values are always checked; others are wanted only where the lock has none.
        wanted = MASK in field.text or (proxying and field.kind != "variable")
        if given is not None and wanted and (given != field.text or MASK in given):
            return placeholders.literal(checked(field, given, known))
        if lacks_secret(field.text, known):
            raise McplockError(
                f"The lock does not keep {_called(field)}.", f"Give it in the variable {variable}."
            )
        return field.text

    if any(lacks_secret(word, known) for word in launch.argv):
        raise McplockError(
            f"The lock does not keep the secret in its command: {launch.command_line()}",
            "Give the whole command after `--`, or write the secret as ${VAR} and lock it again.",
        )
    return endpoints.with_env_file(endpoints.expand(masking.rewritten(launch, text), known), known)


def lacks_secret(text: str, known: Values) -> bool:
    """Whether a mask is left once the variables that are set have replaced their defaults."""
    return MASK in placeholders.substitute(
        text, lambda one: "" if known.lookup(one._replace(default=None)) else None
    )


def checked(field: masking.Field, given: str, known: Values) -> str:
    """`given`, if it is an instance of the approved `field`."""
    if match.field_matches(field, given, known.lookup):
        return given
    # Where a placeholder stood, any part of the value could be a secret.
    shown = "another value" if "${" in field.text else masking.mask(placeholders.literal(given), field.rule)
    raise McplockError(f"The launch has {shown} as {_called(field)}, where {field.text} is approved.", REVIEW)


def _called(field: masking.Field) -> str:
    return "the whole URL" if field.kind == "url" else f"the value of the {field.kind} {field.name}"
