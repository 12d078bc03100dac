"""Finds a template, preferring the teacher's own, and fills it in."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from typing import Any

from jinja2 import (
    ChoiceLoader,
    DictLoader,
    FileSystemLoader,
    StrictUndefined,
    TemplateError,
    TemplateSyntaxError,
    select_autoescape,
)
from jinja2.sandbox import SandboxedEnvironment

from quizgen.support.errors import QuizgenError
from quizgen.support.resources import TEMPLATES


class _Sandbox(SandboxedEnvironment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Reads a view's own field directly, which saves a third of rendering a page."""
        if attribute in getattr(type(obj), "__dataclass_fields__", ()) and attribute[0] != "_":
            return getattr(obj, attribute)
        return super().getattr(obj, attribute)


class Layouts:
    """The templates of one exam. HTML, SVG and XML ones escape every value that is not `Markup`."""

    def __init__(self, own: Mapping[str, str] | None = None) -> None:
        self.own = dict(own or {})
        # Sandboxed because an exam.db from a colleague carries their templates.
        self.environment = _Sandbox(
            loader=ChoiceLoader([DictLoader(self.own), FileSystemLoader(TEMPLATES, encoding="utf-8")]),
            autoescape=select_autoescape(["html", "svg", "xml"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )

    def render(self, template: str, /, **variables: object) -> str:
        with self._blamed(template):
            return self.environment.get_template(template).render(variables)

    def render_bytes(self, template: str, /, **variables: object) -> bytes:
        """Renders to UTF-8 piece by piece, so that a very large file is in memory only once."""
        stream = io.BytesIO()
        with self._blamed(template):
            self.environment.get_template(template).stream(variables).dump(stream, "utf-8")
        return stream.getvalue()

    @contextmanager
    def _blamed(self, template: str) -> Iterator[None]:
        try:
            yield
        except (TemplateError, ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
            if not self.own and not isinstance(error, TemplateError):
                raise  # not the teacher's doing
            syntax = error if isinstance(error, TemplateSyntaxError) else None
            cause = str(getattr(error, "message", error)).rstrip(".")
            raise QuizgenError(
                f"{cause}. Correct the template, or remove it to use the built-in one.",
                syntax.name if syntax else template,
                f"line {syntax.lineno}" if syntax else "",
            ) from error

    def compile(self, pattern: str) -> None:
        """Compiles the matching templates ahead of use. A faulty one is left for `render` to report."""
        for name in self.environment.list_templates(filter_func=lambda name: fnmatchcase(name, pattern)):
            with suppress(TemplateError, RecursionError, ValueError):
                self.environment.get_template(name)

    def source(self, template: str) -> str:
        """Returns a template's text as it stands, for one that is not Jinja."""
        if template in self.own:
            return self.own[template]
        return (TEMPLATES / template).read_text(encoding="utf-8")
