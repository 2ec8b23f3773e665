from runjury_checks.thresholds import reaches
from runjury_contracts.checks import TextSimilarity
from runjury_contracts.turns.outcomes import Decision, JudgeCall
from runjury_judging.embeddings.embedder import Embedder, NoEmbeddings, cosine
from runjury_judging.embeddings.local import local_embedder_of
from runjury_judging.embeddings.remote import RemoteEmbedder
from runjury_judging.hearing import Hearing

VERSION = 1


async def decide(check: TextSimilarity, hearing: Hearing) -> Decision:
    model = hearing.planned.judge
    if check.model and model is None:
        return Decision.undecided(f"There is no model {check.model!r} to give embeddings.")
    if not hearing.answer.strip():
        return Decision.undecided("The answer is blank, so there is no text to compare.")
    embedder = await _embedder(hearing)
    try:
        embedded = await embedder.embed([hearing.answer.strip(), check.expected.strip()])
    except NoEmbeddings as failure:
        return Decision.undecided(f"The texts could not be embedded. {failure}", outage=failure.outage)
    # The vectors are in single precision, so further digits are noise.
    score = round(min(max(cosine(*embedded.vectors), 0), 1), 6)
    decision = Decision.passed_if(
        reaches(score, check.threshold),
        f"The similarity to the expected text is {score:g}, below the threshold of {check.threshold:g}.",
        score,
    )
    identifier, version = model.identifier if model else "local", f"text_similarity/{VERSION}"
    call = JudgeCall(model=identifier, name=embedder.name, prompt_version=version, usage=embedded.usage)
    return decision.model_copy(update={"judge": call})


async def _embedder(hearing: Hearing) -> Embedder:
    if (model := hearing.planned.judge) is None:
        return await local_embedder_of(hearing.context)
    connection = await hearing.directory.model_connection(hearing.organization, model.id, hearing.request.subject.run)
    piece_characters = hearing.context.settings.embedding_piece_characters
    return RemoteEmbedder(hearing.outbound, model, connection, hearing.admit, piece_characters)
