"""The one path by which a model is asked for its opinion."""

from collections.abc import Iterable

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.usage import Usage
from runjury_checks.decisions import JudgeCall, NoVerdict
from runjury_checks.decisions import Undecided as Undecided  # SHIM
from runjury_checks.prompts.question import Answer, Question
from runjury_checks.prompts.reply import JudgedText, UnreadableReply
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_judging.client import JudgeClient, is_too_long
from runjury_judging.window import PERHAPS_CUT, SURELY_CUT, fills_a_window, is_doubtful, tokens_a_word, tokens_read
from runjury_kit.telemetry import metrics
from runjury_models.chat.completion import Completion
from runjury_models.outbound import Admit, CallFailed, Outbound

_TOO_LONG = "The conversation is too long for the judge"
_CUT_OFF = {
    "length": "was cut off at the token cap: raise max_tokens or max_completion_tokens in the model's parameters",
    "content_filter": "was stopped by the provider's content filter",
    "interrupted": "was broken off by its server",
}


class JudgeSession:
    """The questions that one model is asked for one check, with what they cost together."""

    def __init__(
        self, client: JudgeClient, limits: Limits, model: PinnedModel, connection: Connection, admit: Admit
    ) -> None:
        self.model = model
        self._client = client
        self._limits = limits
        self._connection = connection
        self._admit = admit
        self._versions: list[str] = []
        self._usages: list[Usage] = []

    @property
    def call(self) -> JudgeCall | None:
        """All that was asked so far, also in vain."""
        if not self._versions:
            return None
        version = "+".join(dict.fromkeys(self._versions))
        usage = Usage.total(self._usages)
        return JudgeCall(model=self.model.identifier, name=self.model.name, prompt_version=version, usage=usage)

    def ensure_fits(self, data: Iterable[str]) -> None:
        if (length := sum(map(len, data))) > self._limits.max_judged_characters:
            limit = self._limits.describe("max_judged_characters", "characters")
            raise Undecided(f"{_TOO_LONG}: {length:,} is past {limit}.")

    async def ask(self, question: Question[Answer]) -> Answer:
        """Raises Undecided, or whatever `admit` raises. An unreadable reply is asked for once more."""
        if self.model.router:
            raise Undecided(f"The model {self.model.identifier} is a router, which cannot judge. Set judge_model.")
        self.ensure_fits(question.data)
        self._versions.append(question.version)
        judged = JudgedText(*question.data)
        try:
            answer = await self._attempt(question, judged, insist=False)
        except UnreadableReply:
            try:
                answer = await self._attempt(question, judged, insist=True)
            except UnreadableReply as fault:
                metrics.judge_calls.add(1, {"result": "error"})
                raise NoVerdict(f"The judge was asked twice, and its last reply {fault}.") from None
        metrics.judge_calls.add(1, {"result": "ok"})
        return answer

    async def _attempt(self, question: Question[Answer], judged: JudgedText, *, insist: bool) -> Answer:
        messages = question.messages(insist=insist)
        completion = await self._complete(question, messages)
        tokens = tokens_read(completion)
        prompt = "\n".join(message["content"] for message in messages)
        if is_doubtful(tokens, prompt) and await self._was_cut(question, prompt, tokens, insist):
            metrics.judge_calls.add(1, {"result": "error"})
            raise Undecided(
                f"{_TOO_LONG}: it was sent {len(prompt):,} characters and reports {tokens:,} input tokens, "
                "so its server cut the prompt. Raise the server's context length."
            )
        # Even a whole verdict in a reply that was cut off may be a draft that the judge was about to correct.
        if completion.cut_off:
            raise UnreadableReply(_CUT_OFF[completion.cut_off])
        return question.shape.read(completion.text, judged)

    async def _was_cut(self, question: Question[Answer], prompt: str, tokens: int, insist: bool) -> bool:
        """Where the count alone leaves it open, a prompt of another length settles it: a cut one counts the same."""
        density = tokens_a_word(tokens, prompt)
        if density < SURELY_CUT:
            return True
        if density >= PERHAPS_CUT and not fills_a_window(tokens):
            return False
        return tokens_read(await self._complete(question, question.messages(insist=not insist))) == tokens

    async def _complete(self, question: Question[Answer], messages: list[JsonObject]) -> Completion:
        try:
            completion = await self._client.ask(self.model, self._connection, messages, question.shape, self._admit)
        except CallFailed as failure:
            metrics.judge_calls.add(1, {"result": "error"})
            if is_too_long(failure):
                raise Undecided(f"{_TOO_LONG}. {failure}") from None
            raise NoVerdict(f"The judge gave no verdict. {failure}", outage=failure.outage) from None
        self._usages.append(completion.usage)
        return completion


class Judge:
    """Opens sessions with judges. Keep it for the life of the process, since it learns what each provider accepts."""

    def __init__(self, outbound: Outbound) -> None:
        self._client = JudgeClient(outbound)
        self._limits = outbound.limits

    def session(self, model: PinnedModel, connection: Connection, admit: Admit) -> JudgeSession:
        """`admit` is awaited before each request, and stops it by raising."""
        return JudgeSession(self._client, self._limits, model, connection, admit)

    inquiry = session
