"""Finds a template, preferring the teacher's own, and fills it in."""

from collections.abc import Mapping

from jinja2 import (
    ChoiceLoader,
    DictLoader,
    FileSystemLoader,
    StrictUndefined,
    TemplateError,
    select_autoescape,
)
from jinja2.sandbox import SandboxedEnvironment

from quizgen.errors import QuizgenError
from quizgen.resources import TEMPLATES


class Layouts:
    """The templates of one exam. HTML, SVG and XML ones escape every value that is not `Markup`."""

    def __init__(self, own: Mapping[str, str] | None = None) -> None:
        self.own = dict(own or {})
        # Sandboxed because an exam.db from a colleague carries their templates.
        self.environment = SandboxedEnvironment(
            loader=ChoiceLoader([DictLoader(self.own), FileSystemLoader(TEMPLATES, encoding="utf-8")]),
            autoescape=select_autoescape(["html", "svg", "xml"]),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )

    def render(self, template: str, /, **variables: object) -> str:
        try:
            return self.environment.get_template(template).render(variables)
        except TemplateError as error:
            line = getattr(error, "lineno", None)
            raise QuizgenError(
                f"{error.message}. Correct the template, or remove it to use the built-in one.",
                template,
                f"line {line}" if line else "",
            ) from error

    def source(self, template: str) -> str:
        """A template's text as it stands, for one that is not Jinja."""
        if template in self.own:
            return self.own[template]
        return (TEMPLATES / template).read_text(encoding="utf-8")
