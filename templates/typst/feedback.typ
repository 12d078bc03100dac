{% from "typst/pieces.typ" import opening, worked %}
{{ opening(paper, words, words.feedback.heading) }}
#panel([{{ total }}])[
{% for remark in remarks %}
{{ remark }}

{% endfor %}
#summary(
  ([{{ words.solutions.part }}], [{{ words.feedback.typed }}], [{{ words.feedback.verdict }}], [{{ words.feedback.marks }}]),
{% for solution in solutions %}
{% for result in solution.keys | map(attribute="result") %}
  [{{ result.label }}], typed[{{ result.brief }}], verdict-text("{{ result.verdict }}")[{{ result.outcome }}], [{{ result.marks }}],
{% endfor %}
{% endfor %}
)
]
{% for solution in solutions %}
{{ worked(solution, words) }}
{% endfor %}
{% if script %}
{% include "typst/script-pages.typ" %}
{% endif %}
