"""The answers of metered bots: what they cost, and those that an unfinished match still needs."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import func, select

from storage.database import Database
from storage.outages import retried
from storage.records import AnswerRecord, MatchKey, Note
from storage.schema import answers, entries, events


@retried
def save_answers(
    database: Database,
    by_match: Mapping[MatchKey, Sequence[AnswerRecord]],
    finished: Collection[MatchKey],
) -> None:
    """Store what each answer cost, and the answer itself unless its match has `finished`."""
    rows = [
        {
            "entry_id": entry,
            "lineup_id": key.table,
            "first_deal": key.first_deal,
            "rotation": key.rotation,
            "input_tokens": note.input_tokens,
            "output_tokens": note.output_tokens,
            "kept": None if key in finished or action is None else [view, action, note.text],
        }
        for key, records in by_match.items()
        for entry, view, action, note in records
    ]
    if rows:
        database.migrate()
        with database.writing() as connection:
            connection.execute(answers.insert(), rows)


@retried
def kept_answers(database: Database, event: int) -> dict[MatchKey, list[AnswerRecord]]:
    """Read the answers that were given in matches that were stopped, in the order given."""
    query = select(answers).join(entries).filter_by(event_id=event).order_by(answers.c.id)
    kept = defaultdict(list)
    database.migrate()
    with database.reading() as connection:
        for row in connection.execute(query.where(answers.c.kept.is_not(None))):
            view, action, text = row.kept
            note = Note(text, row.input_tokens, row.output_tokens)
            key = MatchKey(row.lineup_id, row.first_deal, row.rotation)
            kept[key].append(AnswerRecord(row.entry_id, view, action, note))
    return kept


@retried
def tokens_spent(database: Database, event: int) -> dict[str, tuple[int, int]]:
    """Add up an event's input and output tokens by label, with those of bots that have left."""
    if not database.has_reached("0005"):
        return {}
    sums = func.sum(answers.c.input_tokens), func.sum(answers.c.output_tokens)
    query = select(entries.c.label, *sums).join_from(answers, entries).filter_by(event_id=event)
    with database.reading() as connection:
        rows = connection.execute(query.group_by(entries.c.label).order_by(entries.c.label))
        return {label: (int(read), int(written)) for label, read, written in rows}


@retried
def set_token_cap(database: Database, event: int, cap: int) -> None:
    with database.writing() as connection:
        settings = connection.scalar(select(events.c.settings).filter_by(id=event))
        changed = events.update().values(settings=settings | {"token_cap": cap})
        connection.execute(changed.filter_by(id=event))
