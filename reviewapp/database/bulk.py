"""Writing many rows from tuples, without building model objects."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat, starmap
from typing import Any, TypeVar

from django.db import connections, models

from reviewapp.database.fields import CompactJSONField

Item = TypeVar("Item")
Row = Sequence[Any]

ROWS_PER_STATEMENT = 200
CHANGES_BEFORE_ANALYSING = 2000


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Fields that are not named get their defaults. Name a foreign key with its `_id`."""
    connection = connections["default"]
    named = _fields(model, names)
    defaults = {
        field: field.get_db_prep_save(field.get_default(), connection)
        for field in model._meta.concrete_fields
        if field not in named and not field.auto_created
    }
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {_target(model, [*named, *defaults])} FROM STDIN") as copy:
                for columns in _as_columns(named, rows):
                    for row in zip(*columns, *map(repeat, defaults.values()), strict=False):
                        copy.write_row(row)
        else:
            # Not executemany: it lets other threads run after each row, while writers wait.
            # Nor Django's cursor, which would rewrite thousands of placeholders each time.
            for columns in _as_columns(named, rows):
                by_field = dict(zip(named, columns, strict=True))
                connection.connection.execute(*_sqlite_insert(model, by_field, defaults))


def _sqlite_insert(
    model: type[models.Model], columns: dict[models.Field, Row], defaults: dict[models.Field, Any]
) -> tuple[str, list[Any]]:
    """A value that all the rows have is sent once. None and False are slow to send."""
    first, *others = columns
    count = len(columns[first])
    same = defaults | {field: columns[field][0] for field in others if _all_equal(columns[field])}
    varying = {field: values for field, values in columns.items() if field not in same}
    marks = ", ".join([f"({', '.join('?' * len(varying))})"] * count)
    return (
        f"INSERT INTO {_target(model, [*varying, *same])} "
        f"SELECT *{', ?' * len(same)} FROM (VALUES {marks})",
        [*same.values(), *chain.from_iterable(zip(*varying.values(), strict=True))],
    )


def _all_equal(values: Row) -> bool:
    return values[0] == values[-1] and values.count(values[0]) == len(values)


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Each row holds the values for `names`, then its primary key."""
    named = _fields(model, names)
    changes = ", ".join(f'"{field.column}" = %s' for field in named)
    sql = f'UPDATE "{model._meta.db_table}" SET {changes} WHERE "{model._meta.pk.column}" = %s'
    parts = _as_columns([*named, model._meta.pk], rows)
    values = [row for columns in parts for row in zip(*columns, strict=True)]
    with connections["default"].cursor() as cursor:
        cursor.executemany(sql, values)


def analyse_changed_tables() -> None:
    """Before reading a whole study. PostgreSQL plans badly for one that it has not yet seen."""
    connection = connections["default"]
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT relid::regclass::text FROM pg_stat_user_tables "
            "WHERE schemaname = current_schema() AND n_mod_since_analyze > %s",
            [CHANGES_BEFORE_ANALYSING],
        )
        for (table,) in cursor.fetchall():
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")


def _target(model: type[models.Model], fields: list[models.Field]) -> str:
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f'"{model._meta.db_table}" ({columns})'


def _fields(model: type[models.Model], names: Sequence[str]) -> list[models.Field]:
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    return [by_name[name] for name in names]


def _as_columns(fields: Sequence[models.Field], rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Some rows at a time, so that only the columns that need converting are gone through."""
    for chunk in chunks(rows, ROWS_PER_STATEMENT):
        yield list(starmap(_converted, zip(fields, zip(*chunk, strict=True), strict=True)))


def _converted(field: models.Field, values: Row) -> Row:
    if isinstance(field, CompactJSONField):
        return field.prepare_all(values)
    if isinstance(field, models.DateTimeField):
        return list(map(connections["default"].ops.adapt_datetimefield_value, values))
    return values
