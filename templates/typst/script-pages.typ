{# The student's scanned pages in strips, each part's with its result beside it. #}
#page(margin: (x: 10mm))[
#let wide = {{ 110 if large_print else 136 }}mm
{% for page in script %}
{% if loop.first %}#section([{{ words.feedback.script }}]){% else %}#pagebreak(){% endif +%}
{% if page.strips %}
#grid(
  columns: (wide, 1fr), column-gutter: 3mm,
{% for strip in page.strips %}
  block(width: wide, height: {{ strip.height }} * wide, clip: true, breakable: false, stroke: (x: hairline{{ ", top: hairline" if loop.first }}{{ ", bottom: hairline" if loop.last }}), place(top + left, dy: -{{ strip.top }} * wide,
    image("{{ page.address }}", width: wide, height: {{ page.height }} * wide, fit: "stretch", alt: "{{ strip.result.label if strip.result else 'Script' }}"))),
{% if strip.result %}
{% set result = strip.result %}
  block(width: 100%, fill: tint, stroke: (left: 2pt + verdict-colours.at("{{ result.verdict }}")), inset: 0.35em, outset: (bottom: -1pt))[
#set text(size: if large-print { 1em } else { 0.78em })
#set par(spacing: 0.65em, leading: 0.5em)
#strong[{{ result.label }}] #h(1fr) #strong[{{ result.marks }}]

#verdict-text("{{ result.verdict }}")[{{ result.outcome }}]{% if result.read_as %} #h(0.4em) {{ words.feedback.read_as }}: #typed[{{ result.read_as }}]{% endif +%}
{% for note in (result.mistake, ) + result.notes if note %}

{{ note }}
{% endfor %}
],
{% else %}
  [],
{% endif %}
{% endfor %}
)
{% else %}
#image("{{ page.address }}", width: 100%, height: 0.88 * text-height, fit: "contain", alt: "Script")
{% endif %}
{% endfor %}
]
