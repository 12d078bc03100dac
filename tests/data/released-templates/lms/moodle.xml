<?xml version="1.0" encoding="UTF-8"?>
{% macro text(element, content) %}
    <{{ element }} format="html">
      <text>{{ content.html }}</text>
{% for name, data in content.files %}
      <file name="{{ name }}" path="/" encoding="base64">{{ data }}</file>
{% endfor %}
    </{{ element }}>
{%- endmacro %}
<quiz>
{% for path, questions in categories %}
  <question type="category">
    <category><text>{{ path }}</text></category>
  </question>
{% for question in questions %}
  <question type="cloze">
    <name><text>{{ question.name }}</text></name>
    <idnumber>{{ question.code }}</idnumber>
{{ text("questiontext", question.text) }}
{{ text("generalfeedback", question.solution) }}
  </question>
{% endfor %}
{% endfor %}
</quiz>
