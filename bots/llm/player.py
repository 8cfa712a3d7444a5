"""The bot: one question for each decision, and one more after an illegal answer."""

from arena import Action, ArenaError, Bot, IllegalActionError, View, narrate
from bots.llm.answers import BadSizeError, legal_actions, read_action, read_fields, schema_for
from bots.llm.prompts import SECOND_TRY, filled, read_prompt


class LanguageModel(Bot):
    """Asks a language model. Name it as llm,model=NAME,url=URL."""

    games = ("poker",)
    cost = 3.0
    metered = True

    def __init__(
        self,
        model: str = "",
        url: str = "",
        prompt: str = "",
        key_env: str = "",
        temperature: float | None = None,
        max_tokens: int | None = None,
        reasoning_effort: str | None = None,
        structured: bool = True,
        timeout: float = 600,
        retries: int = 6,
    ) -> None:
        if model == "" or not url:
            raise ArenaError("It needs a model and its address: write llm,model=NAME,url=URL.")
        from bots.llm.chat import Chat  # httpx is slow to import, and most runs only list this bot

        if not isinstance(temperature, int | float | None):
            raise ArenaError("Its temperature must be a number.")
        if not (max_tokens is None or (type(max_tokens) is int and max_tokens > 0)):
            raise ArenaError("Its max_tokens must be a whole number above 0.")
        if not (0 < timeout <= 3600 and type(retries) is int and retries >= 0):
            raise ArenaError("Its timeout must be up to 3,600 seconds, and its retries 0 or more.")
        given = {
            "model": str(model),
            "temperature": temperature,
            "max_tokens": max_tokens,
            "reasoning_effort": reasoning_effort,
        }
        parameters = {name: value for name, value in given.items() if value is not None}
        self._chat = Chat(str(url), str(key_env), parameters, structured, timeout, retries)
        self._prompt = read_prompt(str(prompt))

    def act(self, view: View) -> Action:
        actions = legal_actions(view)
        messages = [{"role": "user", "content": filled(self._prompt, narrate(view), actions)}]
        try:
            return self._ask(messages, view)
        except IllegalActionError as error:
            messages.append({"role": "user", "content": SECOND_TRY.format(error, actions)})
        try:
            return self._ask(messages, view)
        except BadSizeError as error:
            return error.action  # which the arena moves to the nearest legal size, as a fault
        except IllegalActionError as error:
            raise IllegalActionError(f"answered illegally twice: {error}") from None

    def _ask(self, messages: list[dict[str, str]], view: View) -> Action:
        """Add the model's reply to the `messages`, note its reasoning, and read its action."""
        reply = self._chat.ask(messages, schema_for(view))
        messages.append({"role": "assistant", "content": reply.text or "(no answer)"})
        fields = {} if reply.flaw else read_fields(reply.text)
        said = [reply.thoughts, str(fields.get("reasoning") or reply.text), reply.remark]
        try:
            if reply.flaw:
                raise IllegalActionError(reply.flaw)
            return read_action(fields, view)
        except IllegalActionError as error:
            said.append(f"(Illegal: {error}.)")
            raise
        finally:
            text = "\n".join(filter(None, map(str.strip, said)))
            self.note(self._chat.without_key(text), reply.input_tokens, reply.output_tokens)
