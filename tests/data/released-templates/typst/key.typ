#import "style.typ": *
#show: document-style.with(title: [{{ title }}: {{ words.key.heading }}], foot: [{{ words.key.secret }}], numbered: false)
#masthead([{{ course }}], [{{ title }}], [{{ words.key.heading }}], ([{{ words.key.secret }}],))
#small[{{ words.key.rule }} {{ rule }}]
{% for sheet in sheets %}
#marker-key(
  [*{{ sheet.code }}* #h(1em) {{ sheet.name }} #h(1fr) {{ sheet.student }}],
{% for number, keys in sheet.questions.items() %}
  ([{{ number }}], ({% for letter, key in keys.items() %}([{{ letter }}], [{{ key }}]), {% endfor %})),
{% endfor %}
)
{% endfor %}
