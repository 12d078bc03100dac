<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ html }}</mattext></material>{% endmacro %}
{% macro score() %}<setvar action="Set" varname="SCORE">100</setvar>{% endmacro %}
{% macro chosen(option) %}<varequal respident="response1">{{ option.ident }}</varequal>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ title }}">
<section ident="root_section">
{% for group in groups %}
<section ident="{{ ident }}_group_{{ loop.index }}" title="{{ group.title }}">
  <selection_ordering><selection>
    <selection_number>1</selection_number>
    <selection_extension><points_per_item>{{ group.points }}</points_per_item></selection_extension>
  </selection></selection_ordering>
{% for item in group.items %}
  <item ident="{{ item.ident }}" title="{{ item.title }}">
    <itemmetadata><qtimetadata>
      <qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ item.kind }}</fieldentry></qtimetadatafield>
      <qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ group.points }}</fieldentry></qtimetadatafield>
    </qtimetadata></itemmetadata>
    <presentation>
      {{ material(item.html) }}
{% if item.options %}
      <response_lid ident="response1" rcardinality="{{ 'Multiple' if item.kind == 'multiple_answers_question' else 'Single' }}"><render_choice>
{% for option in item.options %}
        <response_label ident="{{ option.ident }}">{{ material(option.html) }}</response_label>
{% endfor %}
      </render_choice></response_lid>
{% else %}
      <response_str ident="response1" rcardinality="Single">
        <render_fib{% if item.ranges %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib>
      </response_str>
{% endif %}
    </presentation>
    <resprocessing>
      <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
      <respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% for option in item.options if option.feedback %}
      <respcondition continue="Yes"><conditionvar>{{ chosen(option) }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ option.ident }}_fb"/></respcondition>
{% endfor %}
{% for low, high in item.ranges %}
      <respcondition continue="No"><conditionvar><vargte respident="response1">{{ low }}</vargte><varlte respident="response1">{{ high }}</varlte></conditionvar>{{ score() }}</respcondition>
{% endfor %}
{% if item.texts %}
      <respcondition continue="No"><conditionvar>
{% for text in item.texts %}
        <varequal respident="response1">{{ text }}</varequal>
{% endfor %}
      </conditionvar>{{ score() }}</respcondition>
{% elif item.kind == "multiple_answers_question" %}
      <respcondition continue="No"><conditionvar><and>
{% for option in item.options %}
        {% if option.correct %}{{ chosen(option) }}{% else %}<not>{{ chosen(option) }}</not>{% endif +%}
{% endfor %}
      </and></conditionvar>{{ score() }}</respcondition>
{% else %}
{% for option in item.options if option.correct %}
      <respcondition continue="No"><conditionvar>{{ chosen(option) }}</conditionvar>{{ score() }}</respcondition>
{% endfor %}
{% endif %}
    </resprocessing>
    <itemfeedback ident="general_fb"><flow_mat>{{ material(item.solution) }}</flow_mat></itemfeedback>
{% for option in item.options if option.feedback %}
    <itemfeedback ident="{{ option.ident }}_fb"><flow_mat>{{ material(option.feedback) }}</flow_mat></itemfeedback>
{% endfor %}
  </item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
