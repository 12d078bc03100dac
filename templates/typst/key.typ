#import "style.typ": *
#show: document-style.with(title: [{{ title }}: {{ words.key.heading }}], foot: [{{ words.key.secret }}], numbered: false)
#masthead([{{ course }}], [{{ title }}], [{{ words.key.heading }}], ([{{ words.key.secret }}],))
#small[{{ words.key.rule }} {{ rule }} {{ words.key.marks }}]
{% for guide in guides %}
#section([{{ guide.label }}], title: [{{ guide.title }}], marks: [\[{{ guide.marks }}\]])
{{ guide.ask }}

{% if guide.answer %}
#block(width: 100%, fill: tint, inset: 0.65em)[*{{ words.solutions.model_answer }}:* {{ guide.answer }}
]
{% endif %}
{% for item in guide.rubric %}
#labelled([{{ loop.index }} #h(0.5em) #strong[{{ item.marks }}]], width: 5.8em, above: 0.7em, breakable: false)[{{ item.text }} #small[({{ guide.names[loop.index0] }})]]
{% endfor %}
#block(above: 0.9em, below: 1.6em, small[{{ guide.note }}])
{% endfor %}
{% for sheet in sheets %}
#marker-key(
  [*{{ sheet.code }}* #h(1em) {{ sheet.name }} #h(1fr) {{ sheet.student }}],
{% for number, keys in sheet.questions.items() %}
  ([{{ number }}], ({% for letter, key in keys.items() %}([{{ letter }}], [{{ key }}~#small[\[{{ sheet.marks[number ~ letter] }}\]]]), {% endfor %})),
{% endfor %}
)
{% for label, text in sheet.own_texts %}
#labelled(small[{{ label }}], above: 0.6em)[#set text(size: small-size);{{ text }}
]
{% endfor %}
{% endfor %}
