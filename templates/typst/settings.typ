// The exam's choices, for style.typ and markup.typ.
#let paper-size = "{{ 'us-letter' if size == 'letter' else 'a4' }}"
#let large-print = {{ "true" if large_print else "false" }}
#let language = "{{ language }}"
#let rtl-language = language in ("ar", "dv", "fa", "he", "ks", "pa", "ps", "sd", "ug", "ur", "yi")
#let page-wording = {{ page_wording }}

#let text-size = if large-print { 18pt } else { 10.5pt }
#let side-margin = if large-print { 16mm } else { 20mm }
// The width of the narrowest column of text, in ems.
#let room = (210mm - 2 * side-margin) / text-size - 3
