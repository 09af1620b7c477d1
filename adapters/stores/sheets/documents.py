"""The files that aren't sheets: `store.toml`, and policies in Markdown, plain text or Word."""

import io
import re
import tomllib
import zipfile
from collections import defaultdict
from collections.abc import Collection

from pydantic import ValidationError

from adapters.stores.sheets.limits import (
    MEGABYTE,
    MOST_TEXT_BYTES,
    MOST_UNPACKED_BYTES,
    MOST_WORD_BYTES,
)
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.workbooks import BAD_ARCHIVE
from core.store.catalogue.policies import Passage
from core.store.profile import Profile
from core.wording import importing as words

_LONGEST_PARENT = 100  # of a heading, where the titles under it repeat it
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
# People leave out the space after "##", but "#1" and "#sale" are no headings.
_HEADING = re.compile(r"^[ \u200e\u200f]*(#{2,6}|#(?=\s))(.*)$|^(.+)\n=+ *$", re.MULTILINE)
_BULLET = re.compile(r"[-•–▪✓✔] ?|\* ")
_LONGEST_TITLE = 8  # in words, unless it is a question


def profile(text: str, columns: Collection[str]) -> Profile:
    """`columns` are those that the owner's own headers may stand for."""
    plain = "\n".join(text.replace("\N{NO-BREAK SPACE}", " ").splitlines())
    try:
        store = Profile.model_validate(tomllib.loads(plain))
    except ValidationError as error:
        first = error.errors()[0]
        why = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        name = ".".join(map(str, first["loc"][:2])) or "hours / quiet_hours / days_off"
        raise Unreadable(words.BAD_SETTING, name=name, why=why) from None
    except (ValueError, RecursionError) as error:
        at = re.search(r"at line (\d+)", str(error))
        line = words.AT_LINE.format(line=at[1]) if at else ""
        raise Unreadable(words.BAD_TOML, value=str(error), line=line) from None
    for header, column in store.columns.items():
        if column not in columns:
            why = f"no column is called {column}"
            raise Unreadable(words.BAD_SETTING, name=f"columns.{header}", why=why)
    return store


def passages(text: str, untitled: str) -> list[Passage]:
    """One for each heading that has an answer under it. Comments are hints, not answers."""
    parts = _HEADING.split(_COMMENT.sub("", "\n".join(map(str.rstrip, text.splitlines()))))
    titles = [untitled]
    path: dict[int, str] = {}  # By level. Alone, المدة doesn't say what it is the length of.
    for hashes, hashed, underlined in zip(parts[1::4], parts[2::4], parts[3::4], strict=True):
        level = len(hashes or "#")
        path = {above: title for above, title in path.items() if above < level}
        path[level] = (hashed or underlined or "").strip(" \t#")
        *parents, own = path.values()
        shortened = (parent[:_LONGEST_PARENT] for parent in parents)
        titles.append(" - ".join(filter(None, (*shortened, own))) or untitled)
    answers = defaultdict(list)
    for title, answer in zip(titles, parts[::4], strict=True):
        if any(map(str.isalnum, answer)):
            answers[title].append(answer.strip())
    return [Passage(title, "\n\n".join(answer)) for title, answer in answers.items()]


def with_headings(text: str) -> str:
    """Plain text as Markdown. A title is a short line that opens a paragraph, or a question."""
    lines = [line.strip() for line in text.splitlines()]
    if _HEADING.search("\n".join(lines)):
        return text
    has_answer = False  # text follows, before any other title
    for at, line in reversed(list(enumerate(lines))):
        if any(map(str.isalnum, line)):
            opens = at == 0 or not any(map(str.isalnum, lines[at - 1]))
            is_title = has_answer and _could_be_a_title(line, opens)
            lines[at], has_answer = f"## {line.strip('*_: ')}" if is_title else line, not is_title
    return "\n".join(lines)


def _could_be_a_title(line: str, opens_a_paragraph: bool) -> bool:
    if _BULLET.match(line) or len(line) > 2 * _LONGEST_PARENT:
        return False
    is_short = len(line.split()) <= _LONGEST_TITLE and not line.endswith((".", "،", ",", "!"))
    return line.endswith(("؟", "?")) or (is_short and (opens_a_paragraph or line.endswith(":")))


def of_word(data: bytes) -> str:
    """A Word file as text, with its headings and bold lines as Markdown's."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
        if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
            raise Unreadable(words.TOO_BIG_UNPACKED, most=MOST_UNPACKED_BYTES // MEGABYTE)
        if sum(part.file_size for part in parts if ".xml" in part.filename) > MOST_WORD_BYTES:
            raise Unreadable(words.TEXT_TOO_BIG, most=MOST_TEXT_BYTES // MEGABYTE)
        return "\n".join(_word_lines(data))
    except (*BAD_ARCHIVE, KeyError, SyntaxError):  # lxml's errors are of the last kind
        raise Unreadable(words.DAMAGED) from None


def _word_lines(data: bytes) -> list[str]:
    import docx  # slow to import, and seldom needed

    below = ""  # the next line with words in it
    lines = []
    for block in reversed(list(docx.Document(io.BytesIO(data)).iter_inner_content())):
        if isinstance(block, docx.table.Table):
            line = "\n".join(" | ".join(cell.text for cell in row.cells) for row in block.rows)
        elif level := re.fullmatch(r"Heading ([1-5])", (block.style and block.style.name) or ""):
            line = f"{'#' * int(level[1])} {block.text}"
        else:
            line = block.text.strip()
            is_bold = all(run.bold or run.font.cs_bold for run in block.runs if run.text.strip())
            # With nothing under it, a bold line is a rule that she stressed.
            has_answer = below and not below.startswith("#")
            if line and is_bold and has_answer and _could_be_a_title(line, opens_a_paragraph=True):
                line = f"###### {line.rstrip(':')}"
        lines.append(line)
        below = line or below
    return lines[::-1]
