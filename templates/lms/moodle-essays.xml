{# These go at the end of moodle.xml. #}
{% macro text(element, content) %}
    <{{ element }} format="html">
      <text>{{ content.html }}</text>
{% for name, data in content.files %}
      <file name="{{ name }}" path="/" encoding="base64">{{ data }}</file>
{% endfor %}
    </{{ element }}>
{%- endmacro %}
{% for path, questions in categories %}
  <question type="category">
    <category><text>{{ path }}</text></category>
  </question>
{% for question in questions %}
  <question type="essay">
    <name><text>{{ question.name }}</text></name>
    <idnumber>{{ question.code }}</idnumber>
{{ text("questiontext", question.text) }}
{{ text("generalfeedback", question.solution) }}
{{ text("graderinfo", question.notes) }}
    <defaultgrade>{{ question.marks }}</defaultgrade>
    <penalty>0</penalty>
    <responseformat>plain</responseformat>
    <responserequired>1</responserequired>
    <responsefieldlines>{{ question.lines }}</responsefieldlines>
    <attachments>0</attachments>
    <attachmentsrequired>0</attachmentsrequired>
    <responsetemplate format="plain_text"><text>{{ question.template }}</text></responsetemplate>
  </question>
{% endfor %}
{% endfor %}
