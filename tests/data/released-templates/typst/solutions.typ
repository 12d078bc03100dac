{% from "typst/pieces.typ" import opening, worked %}
{{ opening(paper, words, words.solutions.heading) }}
{% for solution in solutions %}
{{ worked(solution, words) }}
{% endfor %}
