{% from "typst/pieces.typ" import opening %}
{{ opening(paper, words) }}
#panel([{{ words.paper.instructions }}])[
{{ paper.instructions }}

#list({% for rule in paper.rules %}[{{ rule }}], {% endfor %})
]
{% for question in questions %}
#together(long: {{ "true" if question.long else "false" }})[
#section([{{ question.heading }}], title: [{{ question.title }}], marks: [{{ question.marks }}])
{{ question.body }}

{% for part in question.parts %}
#part([{{ part.label }}], [{{ part.marks }}], [{{ part.ask }}], hint: [{{ part.hint }}], kind: "{{ part.kind }}", long: {{ "true" if question.long else "false" }}
{%- if part.options %}, choices: options({{ part.option_columns }}{% for option in part.options %}, ([{{ option.letter }}], [{{ option.text }}]){% endfor %}){% endif %})
{% endfor %}
#v({{ question.working_lines }} * 5mm)
]
{# What is left of the page is shared out as more room to work. #}
{% if question.working_lines and not loop.last %}
#v({{ question.working_lines }}fr)
{% endif %}
{% endfor %}
#v({{ questions[-1].working_lines + 1 }}fr)
#place(center, small(emph[{{ words.paper.end }}]))
{% if formulas %}
#pagebreak()
#section[{{ words.paper.formula_sheet }}]
{% for formula in formulas %}
#block(above: 2em, breakable: false)[{{ formula }}]
{% endfor %}
{% endif %}
