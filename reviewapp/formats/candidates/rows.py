"""Records from tables: a row per candidate, a column per system, or a file per system."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from reviewapp.errors import Refused
from reviewapp.formats.candidates import chats
from reviewapp.formats.candidates.columns import (
    IDENTITY,
    Columns,
    assign_roles,
    names_media,
    system_of,
)
from reviewapp.formats.candidates.gather import Files
from reviewapp.formats.candidates.record import Attachment, Record
from reviewapp.formats.candidates.text_files import TEXT_SUFFIXES, whole_text
from reviewapp.formats.content import Content
from reviewapp.formats.tables import Source, Table, as_label, as_text, fold

Cells = Mapping[Any, Any]
TASK_ROLES = ("id", "sample", "prompt", "prompt_file", "context", "reference")


class RowReader:
    def __init__(
        self, table: Table, files: Files, chosen: Sequence[tuple[str, str]], *, outputs: bool = True
    ) -> None:
        self.table = table
        self.source = table.source
        self.files = files
        self.chosen = chosen
        self.columns = assign_roles(table, chosen, outputs=outputs)
        self._learn(self.columns)

    def _learn(self, columns: Columns) -> None:
        self.column = {role: name for name, role in columns.roles.items()}
        self.known = set(columns.roles)
        self.task_columns = [self.column.get(role) for role in TASK_ROLES]
        self.own_columns = [self.column.get(role, "") for role in ("system", "output", "file")]
        self.identity = columns.having(IDENTITY)
        self.tags = columns.having("tags")
        self.media = {
            name
            for name in (*columns.outputs, *columns.having("prompt"))
            if names_media(self.table, name)
        }
        self.prompt_is_media = self.column.get("prompt") in self.media
        self.systems = {name: system_of(name, self.table.columns) for name in columns.outputs}
        if len({name for name, _ in self.systems.values()}) < len(self.systems):
            self.systems = {name: (name, "") for name in self.systems}
        asked = (fold(self.column.get("prompt", "")), fold(self.column.get("context", "")))
        self.input_is_prompt = asked == ("instruction", "input")

    def _rows(self) -> Iterator[tuple[int, Cells]]:
        for line, cells in self.table:
            if not cells.keys() <= self.known:
                self._add_columns([name for name in cells if name not in self.known], cells)
            yield line, cells

    def _add_columns(self, names: list[str], cells: Cells) -> None:
        """A JSON key that first appears late in the file still gets its role."""
        self.table.columns.extend(names)
        self.table.head.append(dict(cells))
        settled = [(role, name) for name, role in self.columns.roles.items()]
        roles = assign_roles(self.table, [*settled, *self.chosen]).roles
        if self.columns.per_system:
            guessed = assign_roles(self.table, self.chosen).outputs
            roles |= {name: "output" for name in names if name in guessed}
        self.columns.roles = roles
        self._learn(self.columns)

    def prompts(self) -> dict[str, Record]:
        """A table that holds only prompts, by id."""
        if "id" not in self.column:
            raise Refused(f"{self.source.name} needs an 'id' column.", field="columns")
        prompts: dict[str, Record] = {}
        for line, cells in self._rows():
            task = self._task(line, cells, "")
            file = self._file(line, cells.get(self.column.get("file", "")))
            task = task._replace(prompt_file=task.prompt_file or file)
            if prompts.setdefault(task.id, task)[1:] != task[1:]:
                raise self.source.refusal(line, f"the id '{task.id}' is used twice.")
        return prompts

    def records(self, file_system: str) -> Iterator[Record]:
        """`file_system` names the system when the table does not."""
        for line, cells in self._rows():
            if self.columns.per_system:
                yield from self._one_per_column(line, cells)
                continue
            named_in, output, file = self.own_columns
            system = as_label(cells.get(named_in)) if named_in else file_system
            if named_in and not system:
                raise self.source.refusal(line, f"'{named_in}' is empty.")
            if output not in cells and file not in cells:
                raise self.source.refusal(line, f"there is no '{output or file}'.")
            attached = self._file(line, cells.get(file)) if file else None
            yield self._candidate(line, cells, system, output, attached)

    def _one_per_column(self, line: int, cells: Cells) -> Iterator[Record]:
        shared_file = self._file(line, cells.get(self.column.get("file", "")))
        task: tuple[Any, ...] = ()  # is worked out once for all of a row's plain texts
        for output, (system, named_in) in self.systems.items():
            if (value := cells.get(output)) is None:
                continue
            system = (named_in and as_label(cells.get(named_in))) or system
            is_text = isinstance(value, str) and output not in self.media
            if is_text and task:
                yield Record(task[0], system, value, *task[3:])
                continue
            record = self._candidate(line, cells, system, output, None)
            record = record._replace(prompt_file=shared_file) if shared_file else record
            task = record if is_text else task
            yield record

    def _candidate(
        self, line: int, cells: Cells, system: str, column: str, file: Attachment | None
    ) -> Record:
        value = cells.get(column)
        if column in self.media and not file:
            return self._task(
                line, cells, system, "", self._file(line, value) or Attachment("", "")
            )
        if file and file.path and not value:
            named = Source(Path(file.path), file.name, self.source.encoding, self.source.notes)
            if named.suffix in TEXT_SUFFIXES:
                return self._task(line, cells, system, whole_text(named))
        if not column and not file:
            file = Attachment("", "")
        if isinstance(value, str):
            return self._task(line, cells, system, value, file)
        if chats.is_chat(value):
            opening, output = chats.split_conversation(chats.as_turns(value))  # type: ignore[arg-type]
            return self._task(line, cells, system, output, file, opening)
        return self._task(line, cells, system, chats.as_content(value), file)

    def _task(
        self,
        line: int,
        cells: Cells,
        system: str,
        output: Content = "",
        file: Attachment | None = None,
        opening: Content = "",
    ) -> Record:
        source_id, sample, prompt, prompt_file, context, reference = map(
            cells.get, self.task_columns
        )
        prompt = chats.as_content(prompt) or opening
        prompt_file = self._file(line, prompt_file) if prompt_file else None
        if self.prompt_is_media and not prompt_file:
            prompt, prompt_file = "", self._file(line, prompt)
        context = _paragraphs(context)
        if context and self.input_is_prompt and isinstance(prompt, str):
            prompt, context = f"{prompt}\n\n{context}", ""
        source_id = as_label(source_id)
        if not (source_id or prompt or prompt_file):
            raise self.source.refusal(line, "the row has neither an id nor a prompt.")
        return Record(
            self.source.at(line),
            system,
            output,
            source_id,
            "" if sample is None else as_label(sample),
            prompt,
            context,
            _paragraphs(reference),
            _tags([cells.get(name) for name in self.tags]) if self.tags else (),
            file,
            prompt_file,
            "",
            self._identity(cells) if self.identity else {},
        )

    def _identity(self, cells: Cells) -> dict[str, str]:
        return {name: text for name in self.identity if (text := as_text(cells.get(name)))}

    def _file(self, line: int, value: Any) -> Attachment | None:
        reference = value and as_label(value)
        return self.files.attachment(self.source, line, reference) if reference else None


def _paragraphs(value: Any) -> str:
    if value is None:
        return ""
    return "\n\n".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def _tags(values: list[Any]) -> list[str]:
    tags = [
        as_label(tag)
        for value in values
        for tag in (value if isinstance(value, list) else re.split("[,;|]", as_text(value)))
    ]
    return sorted(set(filter(None, tags)))


def systems_by_file(sources: Sequence[Source]) -> list[str]:
    """A file's name without its ending, or its folder's name where file names repeat."""
    paths = [PurePosixPath(source.name) for source in sources]
    for names in ([path.stem for path in paths], [path.parent.name for path in paths]):
        if len(set(names)) == len(names):
            return names
    return [str(path.with_suffix("")) for path in paths]


def with_prompt(record: Record, task: Record) -> Record:
    return record._replace(
        prompt=record.prompt or task.prompt,
        context=record.context or task.context,
        reference=record.reference or task.reference,
        tags=record.tags or task.tags,
        prompt_file=record.prompt_file or task.prompt_file,
        extra={**task.extra, **record.extra},
    )
