"""Writing many rows without building model objects. Name a foreign key with its `_id`."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, repeat
from typing import Any, TypeVar

from django.db import connections, models

from reviewapp.database.fields import CompactJSONField

Item = TypeVar("Item")
Row = Sequence[Any]
Columns = Mapping[str, Sequence[Any]]
"""By field, its values in the order of the rows."""

ROWS_AT_ONCE = 2000
ROWS_PER_STATEMENT = 200
CHANGES_BEFORE_ANALYSING = 2000


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


class NewRows:
    """Gathered column by column. Only `insert` uses the connection."""

    def __init__(self, model: type[models.Model]) -> None:
        self.columns: dict[str, list[Any]] = defaultdict(list)
        self._model = model

    def add(self, columns: Columns) -> None:
        for name, values in columns.items():
            self.columns[name] += _converted(_fields(self._model)[name], values)

    def insert(self, **shared: Any) -> None:
        """`shared` is the same for every row. Fields that are not named get their defaults."""
        lengths = set(map(len, self.columns.values()))
        if len(lengths) > 1:
            raise ValueError("The columns differ in length.")
        if not any(lengths):
            return
        connection = connections["default"]
        fixed = _other_values(self._model, self.columns, shared)
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                rows = zip(*self.columns.values(), *map(repeat, fixed.values()), strict=False)
                target = _target(self._model, *self.columns, *fixed)
                with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
            else:
                # Not executemany: it lets other threads run after each row, while writers wait.
                # Nor Django's cursor, which would rewrite thousands of placeholders each time.
                for statement in self._for_sqlite(fixed):
                    connection.connection.execute(*statement)

    def _for_sqlite(self, fixed: dict[str, Any]) -> Iterator[tuple[str, list[Any]]]:
        """A value that all the rows have is sent once. None and False are slow to send."""
        (_, first), *others = self.columns.items()
        same = fixed | {name: values[0] for name, values in others if _all_equal(values)}
        varying = [name for name in self.columns if name not in same]
        opening = f"INSERT INTO {_target(self._model, *varying, *same)} SELECT *{', ?' * len(same)}"
        row = f"({', '.join('?' * len(varying))})"
        for start in range(0, len(first), ROWS_PER_STATEMENT):
            count = min(ROWS_PER_STATEMENT, len(first) - start)
            values = [*same.values(), *repeat(None, count * len(varying))]
            for place, name in enumerate(varying, len(same)):
                values[place :: len(varying)] = self.columns[name][start : start + count]
            yield f"{opening} FROM (VALUES {', '.join([row] * count)})", values


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Fields that are not named get their defaults."""
    for new in _gathered(model, names, rows):
        new.insert()


def insert_selected(model: type[models.Model], source: models.QuerySet, **fields: Any) -> None:
    """A row for each of `source`'s, made inside the database from its fields or expressions."""
    select, parameters = source.values_list(*fields.values()).query.sql_with_params()
    defaults = _other_values(model, fields, {})
    with connections["default"].cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {_target(model, *fields, *defaults)} "
            f"SELECT *{', %s' * len(defaults)} FROM ({select}) AS selected",
            [*defaults.values(), *parameters],
        )


def update_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Row]) -> None:
    """Each row holds the values for `names`, then its primary key."""
    changes = ", ".join(f'"{_fields(model)[name].column}" = %s' for name in names)
    sql = f'UPDATE "{model._meta.db_table}" SET {changes} WHERE "{model._meta.pk.column}" = %s'
    parts = _gathered(model, [*names, model._meta.pk.attname], rows)
    values = [row for part in parts for row in zip(*part.columns.values(), strict=True)]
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


def _gathered(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Row]
) -> Iterator[NewRows]:
    for chunk in chunks(rows, ROWS_AT_ONCE):
        new = NewRows(model)
        new.add(dict(zip(names, zip(*chunk, strict=True), strict=True)))
        yield new


@cache
def _fields(model: type[models.Model]) -> dict[str, models.Field]:
    return {field.attname: field for field in model._meta.concrete_fields}


def _other_values(
    model: type[models.Model], named: Container[str], given: Mapping[str, Any]
) -> dict[str, Any]:
    return {
        name: field.get_db_prep_save(given.get(name, field.get_default()), connections["default"])
        for name, field in _fields(model).items()
        if name not in named and not field.auto_created
    }


def _target(model: type[models.Model], *names: str) -> str:
    columns = ", ".join(f'"{_fields(model)[name].column}"' for name in names)
    return f'"{model._meta.db_table}" ({columns})'


def _converted(field: models.Field, values: Row) -> Row:
    if isinstance(field, CompactJSONField):
        return field.prepare_all(values)
    if isinstance(field, models.DateTimeField):
        return list(map(connections["default"].ops.adapt_datetimefield_value, values))
    return values


def _all_equal(values: Row) -> bool:
    return values[0] == values[-1] and values.count(values[0]) == len(values)
