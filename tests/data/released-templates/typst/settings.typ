// The exam's choices, for style.typ and markup.typ.
#let paper-size = "{{ 'us-letter' if size == 'letter' else 'a4' }}"
#let large-print = {{ "true" if large_print else "false" }}
#let language = "{{ language }}"
#let rtl-language = language in ("ar", "dv", "fa", "he", "ks", "pa", "ps", "sd", "ug", "ur", "yi")
#let page-wording = {{ page_wording }}

#let text-size = if large-print { 18pt } else { 10.5pt }
#let side-margin = if large-print { 16mm } else { 20mm }
#let margins = (x: side-margin, top: 18mm, bottom: 15mm + 2 * text-size)
#let text-width = {{ "8.5in" if size == "letter" else "210mm" }} - 2 * side-margin
#let text-height = {{ "11in" if size == "letter" else "297mm" }} - margins.top - margins.bottom
#let picture-scale = if large-print { 1.6 } else { 1 }
// The width of an indented line of text, in ems.
#let room = text-width / text-size - 3
