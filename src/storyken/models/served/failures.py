"""Says what went wrong with a request, and what to do about it, without giving away a key or a story."""

import re
import ssl
from collections.abc import Iterator

import httpx2
from pydantic_ai import exceptions as sdk

from storyken.errors import ModelError
from storyken.models.chat import Prompt
from storyken.models.served.endpoint import Endpoint

MORE_CONTEXT = "raise the server's context length or lower STORYKEN_MODEL_CONTEXT"
_TOO_LONG = re.compile(
    r"context.(length|size|window|limit)|maximum context|(prompt|input) is too long|input token count.*exceeds", re.I
)
_QUOTE_CHARS = 160
_ECHO_WORDS = 3


def explained(error: Exception, endpoint: Endpoint, prompt: Prompt, timeout: float) -> ModelError:
    causes = list(_causes(error))
    if ours := next((cause for cause in causes if isinstance(cause, ModelError)), None):
        return ModelError(str(ours), passing=ours.passing)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    server, status, words = endpoint.server, status_of(error), complaint(error)
    if status is None:
        if isinstance(error, TimeoutError):
            cure = "use a faster model or raise STORYKEN_MODEL_TIMEOUT"
            return ModelError(f"{server} timed out after {timeout:g} seconds: {cure}", passing=True)
        if caused_by(ssl.SSLCertVerificationError):
            return ModelError(f"{server} has a certificate that is not trusted: name its issuer in SSL_CERT_FILE")
        if caused_by(httpx2.ConnectError, httpx2.ConnectTimeout):
            cause = "refused the connection" if caused_by(ConnectionRefusedError) else "cannot be reached"
            return ModelError(f"{server} {cause}: start it, or check STORYKEN_MODEL_URL", passing=True)
        if caused_by(httpx2.TransportError, sdk.ModelConnectionError):
            return ModelError(f"{server} broke off its answer: check that it still runs, and retry", passing=True)
        if caused_by(sdk.ContentFilterError):
            return refusal(endpoint)
        if caused_by(sdk.ModelEmptyResponseError):
            return ModelError(f"{server} sent an empty answer: retry, or check STORYKEN_MODEL_URL")

    cause, cure, passing = _diagnosis(error, status, words, endpoint.model)
    quote = _scrubbed(words, endpoint, prompt)
    detail = ": ".join(part for part in (f"status {status}" if status else "", quote and f'"{quote}"') if part)
    return ModelError(f"{server} {cause}{f' ({detail})' if detail else ''}: {cure}", passing=passing)


def refusal(endpoint: Endpoint) -> ModelError:
    return ModelError(
        f"the model {endpoint.label} refused to answer, or its content filter did: use another model for this story"
    )


def _diagnosis(error: Exception, status: int | None, words: str, model: str) -> tuple[str, str, bool]:
    if status in (401, 403) or isinstance(error, sdk.ModelAuthenticationError) or "API key not valid" in words:
        return "did not accept the key", "check STORYKEN_MODEL_KEY and what it may use", False
    if status == 402 or (isinstance(error, sdk.ModelQuotaExceededError) and "per minute" not in words):
        return "says that the account is out of credit or quota", "top it up, or use another model", False
    if status == 429 or isinstance(error, sdk.ModelRateLimitError):
        return "is limiting the rate of requests", "wait and retry", True
    if too_long(error):
        return "finds the prompt too long", MORE_CONTEXT, False
    if status in (404, 405) or isinstance(error, sdk.ModelNotFoundError):
        cure = "check STORYKEN_MODEL, and STORYKEN_MODEL_URL, which for most servers ends in /v1"
        return f"has no model {model} at that address", cure, False
    if status and 400 <= status < 500 and status not in (408, 409):
        return "rejected the request", "check the model's settings and the server's log", False
    if status or words:
        return "is failing or busy", "retry later, or see the server's log", True
    cure = "check that STORYKEN_MODEL_URL is the address of its API"
    return f"sent something that is not a chat answer ({type(error).__name__})", cure, False


def status_of(error: Exception) -> int | None:
    """None unless it is an error status. A stream that fails halfway has 200."""
    return error.status_code if isinstance(error, sdk.ModelHTTPError) and error.status_code >= 400 else None


def too_long(error: Exception) -> bool:
    if status_of(error) == 413 or isinstance(error, sdk.ModelContextWindowExceededError):
        return True
    return bool(_TOO_LONG.search(complaint(error)))


def complaint(error: Exception) -> str:
    """The server's own words, unscrubbed, without the copy of the request that some add."""
    if isinstance(error, sdk.UnexpectedModelBehavior):  # its body is an answer, if anything
        return ""
    body = next((body for cause in _causes(error) if (body := getattr(cause, "body", None))), None)
    return " ".join(" ".join(_words(body)).split())


def _words(body: object) -> Iterator[str]:
    if isinstance(body, str):
        yield body
    elif isinstance(body, list):
        for item in body:
            yield from _words(item)
    elif isinstance(body, dict):
        for name in ("error", "message", "detail", "msg", "loc", "param"):
            yield from _words(body.get(name))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    if error is not None:
        yield error
        for inner in (
            error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__ or error.__context__]
        ):
            yield from _causes(inner)


def _scrubbed(words: str, endpoint: Endpoint, prompt: Prompt) -> str:
    """The start of a complaint, up to where it begins to repeat the prompt."""
    if words.startswith("<"):  # a web page
        return ""
    for secret in endpoint.secrets:
        words = re.sub(re.escape(secret) if len(secret) > 3 else rf"\b{re.escape(secret)}\b", "…", words)
    # URLs, and keys that the server has masked in part or that belong to a gateway.
    words = re.sub(r"https?://\S+|\S*\*{3}\S*|\bsk-\S+|[\w-]{32,}", "…", words[: _QUOTE_CHARS * 4])
    words = "".join(filter(str.isprintable, words))
    said = " ".join(re.findall(r"\w+", " ".join(message["content"] for message in prompt.messages)))
    found = list(re.finditer(r"\w+", re.sub(r"\\[nrt]", "  ", words)))
    for at, word in enumerate(found):
        run = [each[0] for each in found[at : at + _ECHO_WORDS]]
        unspaced = len(word[0]) > 3 and not word[0].isascii() and word[0] in said  # as Chinese is
        if unspaced or (len(run) == _ECHO_WORDS and " ".join(run) in said):
            words = words[: word.start()] + "…"
            break
    return words if len(words) <= _QUOTE_CHARS else words[:_QUOTE_CHARS] + "…"
