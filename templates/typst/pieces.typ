{# What the sheet, the solutions and the feedback share. #}
{% macro opening(paper, words, kind="") %}
#import "style.typ": *
#show: document-style.with(
  title: [{{ paper.title }}{% if kind %}: {{ kind }}{% endif %}],
  foot: [{{ words.paper.code }} *{{ paper.code }}*],
)
#masthead([{{ paper.course }}], [{{ paper.title }}], [{{ kind }}], ({% for detail in paper.details %}[{{ detail }}], {% endfor %}))
#identity(
{% if paper.candidate_numbers %}
  ([{{ words.paper.candidate }}], [{{ paper.student }}]),
{% elif paper.name or paper.student or not (paper.practice or kind) %}
  ([{{ words.paper.name }}], [{{ paper.name }}]),
  ([{{ words.paper.student }}], [{{ paper.student }}]),
{% endif %}
  ([{{ words.paper.code }}], [{{ paper.code }}]),
)
{% endmacro %}

{% macro worked(solution, words) %}
{% set question = solution.question %}
#together(long: {{ "true" if solution.long else "false" }})[
#section([{{ question.heading }}], title: [{{ question.title }}], marks: [{{ question.marks }}])
{{ question.body }}

{% for key in solution.keys %}
{% if key.drawn %}
#labelled(strong[{{ key.part.label }}], above: 1.15em)[{{ key.part.ask }}

{{ key.drawn }}
{% if key.part.plot %}
#block(fill: tint, inset: 0.5em, above: 0.7em)[{{ key.answer }}]
{% endif %}
{% if key.result %}
{{ response(key.result, words) }}
{% endif %}
]
{% elif key.part.slot.type == "prose" %}
#labelled(strong[{{ key.part.label }}], above: 1.15em)[{{ key.part.ask }}
{% if key.answer %}
#block(width: 100%, fill: tint, inset: 0.65em, above: 0.7em)[*{{ words.solutions.model_answer }}:* {{ key.answer }}
]
{% endif %}
{% if key.rubric %}
{{ rubric(key, words) }}
{% endif %}
{% if key.result %}
{{ response(key.result, words) }}
{% endif %}
]
{% else %}
#solved([{{ key.part.label }}], [{{ key.part.ask }}], [{{ key.answer }}], below: {{ "true" if key.long else "false" }}
{%- if key.options or key.result %}, more: [
{% if key.options %}
#reasons({{ 2 if key.part.picture_options else 1 }},
{% for option in key.options %}
  ([{{ option.letter }}], [{{ option.text }}], {{ "true" if option.correct else "false" }}, [{{ words.solutions.right if option.correct else words.solutions.wrong }}], [{{ option.why }}]),
{% endfor %}
)
{% endif %}
{% if key.rubric %}
{{ rubric(key, words) }}
{% endif %}
{% if key.result %}
{{ response(key.result, words) }}
{% endif %}
]{% endif %})
{% endif %}
{% endfor %}
]
{% if solution.working %}
#minor[{{ words.solutions.working }}]
{{ solution.working }}
{% endif %}
{% if solution.mistakes %}
#minor[{{ words.solutions.mistakes }}]
#mistakes(
{% for mistake in solution.mistakes %}
  (({% for label, answer in mistake.answers %}([{{ label }}], [{{ answer }}]), {% endfor %}), [{{ mistake.feedback }}], {{ "true" if mistake.short else "false" }}),
{% endfor %}
)
{% endif %}
{% endmacro %}

{% macro rubric(key, words) %}
#block(above: 0.9em, below: 0.6em, sticky: true, small[{{ words.solutions.rubric }}:])
{% for item in key.rubric %}
#labelled(strong[{{ item.marks }}], width: 3.9em, above: 0.7em, breakable: false)[{% if item.state %}#verdict-text("{{ 'correct' if item.state == 'earned' else 'wrong' }}")[{{ item.outcome }}:] {% endif %}{{ item.text }}]
{% endfor %}
{% endmacro %}

{% macro response(result, words) %}
{% set is_long = result.lines or result.notes | length > 6 or result.notes | join | length > 700 %}
#response("{{ result.verdict }}")[
#verdict-text("{{ result.verdict }}")[{{ result.outcome }}] ({{ result.marks }}).
{% if result.typed %}
#h(0.5em) #small[{{ words.feedback.typed }}:]{% if not (result.lines or result.cells) %} #typed[{{ result.typed }}]{% endif +%}
{% endif %}
{% if result.read_as %}
#h(0.5em) #small[{{ words.feedback.read_as }}:] #typed[{{ result.read_as }}]
{% endif %}
{% if result.cells %}

{{ result.cells }}
{% endif %}
{% if result.mistake %}

*{{ words.feedback.mistake }}:* {{ result.mistake }}
{% endif %}
{% for note in result.notes if not is_long %}

{{ note }}
{% endfor %}
]
{# Outside the box above, which cannot run over a page. #}
{% if result.lines %}
#block(width: 100%, stroke: (left: 2pt + luma(150)), inset: 0.65em, above: 0pt)[
{% for line in result.lines %}
#typed[{{ line }}]

{% endfor %}
]
{% endif %}
{% for note in result.notes if is_long %}

{{ note }}
{% endfor %}
{% endmacro %}
