"""The OpenAI-compatible chat route: one question, asked until it is answered or all must stop.

The key is read for each request and kept in no object, since a bot may be pickled. Whatever the
server says goes through `without_key` before anyone reads it.
"""

import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from itertools import count
from random import SystemRandom
from typing import Any, NamedTuple

import httpx

from arena import ArenaError

KEY_VARIABLE = "ARENA_LLM_KEY"  # not a provider's own, whose key would then go to any address
ROUTE = "/chat/completions"

CONNECT_SECONDS = 10
LONGEST_BACKOFF, LONGEST_WAIT = 60, 300  # seconds: by our choice, and at the server's wish
CHARACTERS_A_TOKEN = 3  # fewer than in most English, so that a cap errs on the safe side

_PASSING = (408, 409, 429)  # like a 5xx, these may mend themselves
_NO_MONEY = re.compile("insufficient_quota|credit_balance|spend_limit|usage_limit")
_FILTERED = re.compile("content_filter|invalid_prompt")
_ABOUT_THE_SCHEMA = re.compile("response.format|schema|structured|grammar", re.IGNORECASE)
_FLAWS = {
    "length": "the answer was too long for max_tokens or the model's context, and was cut off",
    "content_filter": "the service's filter withheld the answer",
}
_ADVICE = {
    404: "Check the model's name, and the url, which usually ends in /v1.",
    429: "A lower --in-flight asks less often.",
}


class Reply(NamedTuple):
    text: str = ""
    thoughts: str = ""  # of a model that thinks before it answers
    flaw: str = ""  # why it cannot hold an action
    input_tokens: int = 0
    output_tokens: int = 0
    remark: str = ""


class _PassingError(Exception):
    """A failure that may be gone after a while, or after `wait` seconds if the server says so."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Chat:
    def __init__(
        self,
        url: str,
        key_env: str,
        parameters: Mapping[str, Any],
        structured: bool,
        timeout: float,
        retries: int,
    ) -> None:
        self._key_env = key_env or KEY_VARIABLE
        if key_env and not self._key():
            raise ArenaError("Its key_env must be the name of an environment variable that is set.")
        if not re.fullmatch("[!-~]*", self._key()):
            raise ArenaError(f"{self._key_env} has a character that no key has, such as a space.")
        self._url = self._route_at(url)
        self._parameters, self._structured = dict(parameters), structured
        self._timeout, self._retries = timeout, retries

    def ask(self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any]) -> Reply:
        """Get a reply, or raise the `ArenaError` that stops the event."""
        for retries in count():
            try:
                return self._ask_once(messages, schema)
            except _PassingError as error:
                cause, wait = str(error), error.wait
            if wait is None:  # at random, or the matches in flight would all come back together
                wait = min(2**retries, LONGEST_BACKOFF) * SystemRandom().uniform(1, 1.25)
            if wait > LONGEST_WAIT:
                raise ArenaError(f"{cause} It asks for a wait of {wait:,.0f} seconds.")
            if retries == self._retries:
                break
            time.sleep(wait)
        raise ArenaError(cause + f" That was try {retries + 1}." * bool(retries))

    def without_key(self, text: str) -> str:
        return text.replace(key, "***") if (key := self._key()) else text

    def _key(self) -> str:
        return os.environ.get(self._key_env, "").strip()

    def _route_at(self, url: str) -> str:
        """Check an address, without ever quoting it: it is refused if it may hold a secret."""
        if re.search("[@?#]", url) or (len(self._key()) >= 8 and self._key() in url):
            raise ArenaError(
                "Its url is stored, so it may have no key, password or query. "
                f"Put the key in the environment variable {KEY_VARIABLE}."
            )
        with suppress(httpx.InvalidURL, UnicodeError):
            route = httpx.URL(url.rstrip("/").removesuffix(ROUTE) + ROUTE)
            if route.scheme in ("http", "https") and route.host and (route.port or 0) < 2**16:
                return str(route)
        raise ArenaError("Its url must be an address such as http://127.0.0.1:8080/v1.")

    def _ask_once(self, messages: Sequence[Mapping[str, str]], schema: Mapping[str, Any]) -> Reply:
        request = self._parameters | {"messages": messages}
        if self._structured:
            form = {"name": "decision", "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": form}
        response, body = self._post(request)
        if response.is_success and (reply := _reply_in(body, messages)):
            return reply
        status, (kind, message) = response.status_code, _error_in(body)
        if status in (400, 422, 500, 501) and self._does_without(message):
            return self._ask_once(messages, schema)
        if status == 400 and _FILTERED.search(kind):
            return Reply(flaw=_FLAWS["content_filter"])
        cause = self._in_words(status, message)
        if _NO_MONEY.search(kind) or status == 402:
            raise ArenaError(f"{cause} The account is out of credit.")
        cause = f"{cause} {_ADVICE.get(status, '')}".strip()
        if response.is_success or status in _PASSING or status >= 500:
            raise _PassingError(cause, _wait_in(response.headers.get("retry-after", "")))
        raise ArenaError(cause)

    def _post(self, request: Mapping[str, Any]) -> tuple[httpx.Response, Any]:
        headers = {"Authorization": f"Bearer {key}"} if (key := self._key()) else {}
        timeout = httpx.Timeout(self._timeout, connect=CONNECT_SECONDS)
        try:
            response = _client().post(self._url, json=request, headers=headers, timeout=timeout)
        except httpx.ReadTimeout:
            raise _PassingError(f"{self._url} gave no answer in {self._timeout:g} s.") from None
        except httpx.HTTPError as error:
            cause = self.without_key(str(error))[:300].rstrip(".") or type(error).__name__
            raise _PassingError(f"{self._url} cannot be reached: {cause}.") from None
        except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
            raise ArenaError(
                f"No request can be made ({type(error).__name__}). "
                "Check the url, and the environment's proxy and certificates."
            ) from None
        try:
            return response, response.json()
        except (ValueError, RecursionError):
            return response, None

    def _does_without(self, complaint: str) -> bool:
        """Change the part of the request that this server does not take, if it names one."""
        if "max_tokens" in self._parameters and "max_completion_tokens" in complaint:
            # OpenAI's newer models know only this name, and Ollama only the old one.
            self._parameters["max_completion_tokens"] = self._parameters.pop("max_tokens")
        elif self._structured and _ABOUT_THE_SCHEMA.search(complaint):
            self._structured = False  # the prompt describes the answer too
        else:
            return False
        return True

    def _in_words(self, status: int, message: str) -> str:
        if status == 401:  # whose message may quote a part of the key
            lacks = "refuses the key in" if self._key() else "needs a key in the variable"
            return f"{self._url} {lacks} {self._key_env} (401)."
        message = " ".join(self.without_key(message).split())[:300].rstrip(".")
        what = "no chat completion" if status < 300 else f"the status {status}"
        return f"{self._url} answered with {what}" + (f": {message}." if message else ".")


@cache  # since loading the certificates takes longer than all else in a match
def _client() -> httpx.Client:
    return httpx.Client()


def _reply_in(body: Any, messages: Sequence[Mapping[str, str]]) -> Reply | None:
    """Read a completion. Gateways also report a failure with the status 200."""
    match body:
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            ending = str(choice.get("finish_reason"))
        case _:
            return None
    if ending == "error":
        return None
    refusal, text = _text_of(message.get("refusal")), _text_of(message.get("content"))
    thoughts = _text_of(message.get("reasoning_content") or message.get("reasoning"))
    flaw = "the model refused" if refusal else _FLAWS.get(ending, "")
    reply = Reply(text or refusal, thoughts, flaw)
    match body.get("usage"):
        case {"prompt_tokens": int(read), "completion_tokens": int(written)} as usage if read > 0:
            # Some servers count a model's thinking only in the total.
            total = usage.get("total_tokens")
            written = max(written, total - read if isinstance(total, int) else 0)
            return reply._replace(input_tokens=read, output_tokens=written)
    return reply._replace(
        input_tokens=sum(len(each["content"]) for each in messages) // CHARACTERS_A_TOKEN,
        output_tokens=len(reply.text + thoughts) // CHARACTERS_A_TOKEN,
        remark="(The server counts no tokens, so these are estimates.)",
    )


def _text_of(content: object) -> str:
    """Read a text that may be null, or in parts. Half a character could not be sent back."""
    if isinstance(content, list):
        return "".join(_text_of(part.get("text")) for part in content if isinstance(part, dict))
    return content.encode(errors="replace").decode() if isinstance(content, str) else ""


def _error_in(body: Any) -> tuple[str, str]:
    """Read an error's codes and its message, in any of the shapes that servers give it."""
    match body:
        case (
            {"error": dict(error)}
            | [{"error": dict(error)}]
            | {"choices": [{"error": dict(error)}]}
        ):
            return f"{error.get('code')} {error.get('type')}", str(error.get("message", ""))
        case {"error": message} | {"message": message} | {"detail": message}:
            return "", str(message)
    return "", ""


def _wait_in(retry_after: str) -> float | None:
    """Read the header Retry-After, which has seconds or a date."""
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0)
    return None
