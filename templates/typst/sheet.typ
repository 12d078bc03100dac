{% from "typst/pieces.typ" import opening %}
{{ opening(paper, words) }}
#panel([{{ words.paper.instructions }}])[
{{ paper.instructions }}

#list({% for rule in paper.rules %}[{{ rule }}], {% endfor %})
]
{% for question in questions %}
{% set group = paper.sections.get(loop.index) %}
#together(long: {{ "true" if question.long or group else "false" }})[
{% if group %}
#block(width: 100%, sticky: true, fill: tint, inset: 0.85em, stroke: (top: 1.6pt + theme))[
#heading(level: 2, text(size: 1.3em, fill: theme, strong[{{ group.title }}]) + h(1fr) + box[{{ group.marks }}])
{% if group.instructions %}
#v(0.8em)
{{ group.instructions }}
{% endif %}
]
{% endif %}
#section([{{ question.heading }}], title: [{{ question.title }}], marks: [{{ question.marks }}])
{{ question.body }}

{% for part in question.parts %}
{% if part.slot.type == "prose" %}
{# A block for each line, so that the lines may run on to the next page. #}
#labelled(strong[{{ part.label }}], above: 1.7em, below: 0.3em, sticky: true, [{{ part.ask }} #small(style: "italic")[{{ part.hint }}] #box(small[\[{{ part.marks }}\]])])
#for _ in range({{ part.slot.lines }}) { labelled([], above: 0pt, below: 0pt, breakable: false, box(width: 1fr, height: 2.2em, stroke: (bottom: 0.4pt + luma(110)))) }
#v(0.8em)
{% elif part.table or part.plot %}
#labelled(strong[{{ part.label }}], above: 1.7em, breakable: false, [{{ part.ask }} #small(style: "italic")[{{ part.hint }}] #box(small[\[{{ part.marks }}\]])
{% if part.table %}
{% set side, top, width = part.table.rows | length > 0, part.table.columns | length > 0, part.grid[0] | length %}
#align(end, table(
  columns: ({{ "auto, " if side }}{{ ("1fr, " if width > 4 else "6.5em, ") * width }}),
  align: (x, _) => horizon + if x < {{ side | int }} { end } else { center },
  inset: (x, y) => if x >= {{ side | int }} and y >= {{ top | int }} { 0.2em } else { 0.35em },
  stroke: none,
{% if top %}
  {{ "[], " if side }}{% for heading in part.table.columns %}text(size: 0.9em)[{{ heading }}], {% endfor +%}
{% endif %}
{% for row in part.grid %}
  {% if side %}text(size: 0.9em)[{{ part.table.rows[loop.index0] }}], {% endif %}{{ "answer-box(100%), " * width }}
{% endfor %}
))
{% else %}

{# A script is read part by part, so there each curve has a grid of its own. #}
#context if {{ "true" if part.plot.shared else "false" }} and query(<script-place>) == () { small(style: "italic")[{{ words.drawn.same_grid }}] } else [
#box(width: 100%)[{{ part.plot.picture }}]<answer>
]
{% endif %}
])
{% elif part.grid %}
{# Drawn here, because a teacher's own style.typ may know only of one box to a part. #}
#labelled(strong[{{ part.label }}], above: 1.7em, breakable: false, [{{ part.ask }} #small(style: "italic")[{{ part.hint }}] #box(small[\[{{ part.marks }}\]])
{% for row in part.grid or [[part.slot]] %}
#grid(columns: (1fr,) * {{ row | length }}, gutter: 0.8em{% for slot in row %}, stack(spacing: 0.4em, small[{{ slot.label }}], rect(width: 100%, height: {{ slot.lines }} * 2.3em, stroke: 0.6pt + luma(60), radius: 1.5pt)){% endfor %})
{% endfor %}
])
{% elif part.slot.unit %}
#labelled(strong[{{ part.label }}], above: 1.7em, breakable: false, [{{ part.ask }} #small(style: "italic")[{{ part.hint }}] #box(small[\[{{ part.marks }}\]])
#grid(columns: (1fr, {{ "10em" if part.slot.type == "number" else "80%" }}, auto), column-gutter: 0.5em, align: horizon, [], answer-box(100%), [{{ part.slot.unit }}])
])
{% else %}
#part([{{ part.label }}], [{{ part.marks }}], [{{ part.ask }}], hint: [{{ part.hint }}], kind: "{{ part.slot.style }}", long: {{ "true" if question.long else "false" }}
{%- if part.options %}, choices: options({{ part.option_columns }}{% for option in part.options %}, ([{{ option.letter }}], [{{ option.text }}]){% endfor %}){% endif %})
{% endif %}
{% endfor %}
{% if question.space %}
{# A block for each line, so that the room may run on to the next page. #}
#block(above: 1.7em, below: 0pt, sticky: true, small(emph[{{ words.paper.space }}]))
#for _ in range({{ question.space }}) { block(width: 100%, above: 0pt, below: 0pt, breakable: false, height: 8mm, stroke: (bottom: (paint: luma(190), thickness: 0.4pt, dash: "dotted"))) }
{% endif %}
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
