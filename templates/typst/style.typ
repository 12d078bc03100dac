// The look of every PDF. This file is plain Typst, not a Jinja template.
// Name nothing here as Typst's maths names something, such as `accent`: formulas would then use yours.
#import "settings.typ": *
#import "markup.typ": *

#let theme = if large-print { black } else { rgb("#1f3a5f") }
#let muted = if large-print { black } else { luma(85) }
#let tint = rgb("#eef2f7")
#let hairline = 0.4pt + luma(150)
#let small-size = if large-print { 1em } else { 0.88em }
#let small = text.with(size: small-size, fill: muted)
#let label-width = 3.45em
#let verdict-colours = (
  correct: rgb("#1a6b35"), follow_through: rgb("#1a6b35"), partial: rgb("#8a5a00"),
  wrong: rgb("#a32020"), blank: luma(85), review: rgb("#8a5a00"),
)

// Typst reuses the layout of a paragraph only under the very same styles. So the footer looks up its
// words, which differ between sheets, instead of holding them.
#let footer(numbered) = context small({
  query(<foot>).map(found => found.value).at(0, default: none)
  if numbered {
    h(1fr)
    page-wording.replace("{page}", str(here().page())).replace("{pages}", str(counter(page).final().first()))
  }
})

#let document-style(title: [], foot: [], numbered: true, body) = {
  set document(title: title)
  set text(font: "New Computer Modern", size: text-size, lang: language)
  set page(paper: paper-size, margin: margins, footer: footer(numbered))
  set par(leading: 0.62em, spacing: 0.95em)
  set list(indent: 0.3em, spacing: 0.62em)
  set enum(indent: 0.3em, spacing: 0.62em)
  show quote.where(block: true): set block(above: 1em, below: 1em)
  show raw: set text(size: 1.1em)
  show heading: set text(size: text-size, weight: "regular")
  show heading: set block(above: 0pt, below: 0pt)
  [#metadata(foot)<foot>]
  body
}

#let masthead(course, title, kind, details) = block(width: 100%, below: 1.1em, {
  if course != [] { block(below: 0.9em, text(size: 1.1em, fill: muted, course)) }
  heading(level: 1, text(size: if large-print { 1.4em } else { 1.9em }, weight: "bold", fill: theme, title))
  if kind != [] { block(above: 0.9em, text(size: 1.35em, fill: theme, kind)) }
  block(above: 1em, details.map(box).join[#h(0.6em)· #h(0.3em)])
})

// Each field is a caption and a value. One with no value leaves room to write it in.
#let identity(..fields) = grid(
  columns: if large-print { (1fr,) } else { (2fr, 1.1fr, 1.35fr).slice(-fields.pos().len()) },
  stroke: hairline,
  inset: (x: 0.7em, y: 0.6em),
  ..fields.pos().enumerate().map(((column, (caption, value))) => stack(
    spacing: 0.6em,
    small(caption),
    if value == [] { v(1.2em) } else {
      // An email address may serve as the id.
      text(size: 1.15em, weight: "bold", breakable(value, longer-than: if column == 0 { 24 } else { 13 }))
    },
  )),
)

#let panel(title, body) = block(width: 100%, fill: tint, inset: 0.85em, above: 0.9em, {
  block(sticky: true, below: 0.7em, text(weight: "bold", fill: theme, title))
  body
})

#let section(name, title: [], marks: []) = block(
  width: 100%, above: 1.7em, below: 0.85em, sticky: true, stroke: (bottom: 0.7pt + theme), inset: (bottom: 0.45em),
  heading(level: 2, text(size: 1.12em, fill: theme, strong(name) + h(0.8em) + title) + h(1fr) + box(small(marks))),
)

#let minor(name) = block(above: 1.3em, below: 0.8em, sticky: true, text(weight: "bold", fill: theme, name))

#let too-tall(body) = measure(body, width: text-width).height > text-height

// Keeps a question on one page. One that is taller than a page at least starts on a new one.
#let together(body, long: false) = {
  let whole = block.with(width: 100%, above: 2.4em)
  if not long { return whole(breakable: false, body) }
  context if too-tall(body) { pagebreak(weak: true) + whole(body) } else { whole(breakable: false, body) }
}

// Labels hang in the margin of a block. A grid would look the same, but takes three times as long to set.
#let labelled(label, body, width: label-width, end: 0pt, ..options) = block(
  width: 100%,
  inset: if rtl-language { (right: width, left: end) } else { (left: width, right: end) },
  ..options,
  h(-width) + box(width: width, label) + body,
)

#let answer-box(width) = rect(width: width, height: 2.3em, stroke: 0.6pt + luma(60), radius: 1.5pt)

#let options(columns, ..items) = {
  let option = labelled.with(width: 1.7em, above: 0.75em, breakable: false)
  let shown = items.pos().map(((letter, body)) => option(strong(letter), body))
  if columns == 1 { return shown.join() }
  block(above: 0.8em, grid(columns: (1fr,) * columns, column-gutter: 0.8em, row-gutter: 0.75em, ..shown))
}

// `kind` is the style of the part's slot.
#let part(label, marks, ask, hint: [], kind: "number", choices: none, long: false) = {
  let asked = ask + h(0.5em) + if hint != [] { small(style: "italic", hint) + h(0.5em) } + box(small[\[#marks\]])
  let wide = kind in ("list", "formula")
  let width = if wide { 100% } else if choices != none { 5em } else if kind == "term" { 15em } else { 10em }
  let row = if wide or large-print {
    labelled.with(strong(label), asked + choices + answer-box(width), above: 1.7em)
  } else {
    // The box stands at the foot of the part, and the space above the part keeps it clear of the last one.
    let shift = (width + 1em) * if rtl-language { -1 } else { 1 }
    let beside = place(end + bottom, dx: shift, dy: 0.7em, answer-box(width))
    let above = if choices == none { 2.2em } else { 1.7em }
    labelled.with(strong(label), asked + choices + beside, end: width + 1em, above: above)
  }
  if long and choices != none { context row(breakable: too-tall(row())) } else { row(breakable: false) }
}

#let verdict-text(verdict, body) = text(weight: "bold", fill: verdict-colours.at(verdict), body)

#let reasons(columns, ..items) = options(columns, ..items.pos().map(((letter, body, correct, word, why)) => {
  (letter, body + if why == [] { h(0.6em) } else { linebreak() } + small[#verdict-text(if correct { "correct" } else { "wrong" })[#word.] #why])
}))

// A part with its key. A long key gets a line of its own.
#let solved(label, ask, answer, below: false, more: none) = {
  let key = if below { block(fill: tint, inset: 0.5em, above: 0.7em, answer) } else {
    h(1em) + box(width: 1fr) + sym.wj + box(fill: tint, inset: (x: 0.5em), outset: (y: 0.42em), answer)
  }
  labelled(strong(label), ask + key + more, above: 1.15em)
}

#let mistakes(..rows) = {
  set text(size: if large-print { 1em } else { 0.92em })
  let label = box.with(width: label-width / 0.92)
  let row = labelled.with(width: label-width / 0.92 + 4.2em, above: 0.8em, breakable: false)
  for (answers, feedback, short) in rows.pos() {
    let given = answers.map(((part, answer)) => label(part) + text(fill: theme, answer)).join(h(2em))
    if short { row(given, feedback) } else if answers.len() > 1 {
      block(above: 0.8em, below: 0.62em, sticky: true, given) + row([], feedback, above: 0.62em)
    } else {
      // A small matrix or a short formula stands beside its cause, and a wider answer above it.
      let (part, answer) = (answers.at(0).at(0), text(fill: theme, answers.at(0).at(1)))
      context {
        let size = measure(answer)
        let (width, is-tall) = (size.width + 1em.to-absolute(), size.height > 1.2em.to-absolute())
        if width > (if is-tall { 10em } else { 4.2em }).to-absolute() {
          labelled(part, answer, width: label-width / 0.92, above: 0.8em, below: 0.62em, sticky: true)
          row([], feedback, above: 0.62em)
        } else {
          block(above: 0.8em, breakable: false, inset: (y: if is-tall { 0.4em } else { 0pt }), grid(
            columns: (label-width / 0.92, calc.max(width, 4.2em.to-absolute()), 1fr),
            align: if is-tall { horizon } else { top },
            part, answer, feedback,
          ))
        }
      }
    }
  }
}

#let summary(header, ..cells) = table(
  columns: (auto, 1fr, auto, auto),
  align: (start, start, start, end),
  stroke: (_, y) => (bottom: if y == 0 { 0.6pt + theme } else { 0.3pt + luma(200) }),
  inset: (x: 0.5em, y: 0.42em),
  table.header(..header.map(strong)),
  ..cells,
)

#let typed(body) = text(font: "DejaVu Sans Mono", size: 0.85em, breakable(body, longer-than: if large-print { 12 } else { 30 }))

#let response(verdict, body) = block(
  width: 100%, fill: tint, stroke: (left: 2pt + verdict-colours.at(verdict)), inset: 0.65em, breakable: false, body,
)

#let marker-key(name, ..questions) = block(width: 100%, breakable: false, stroke: (top: hairline), inset: (top: 0.5em), {
  set text(size: if large-print { 1em } else { 0.86em })
  block(below: 0.65em, text(fill: theme, name))
  grid(
    columns: (2.4em, 1fr) * if large-print { 1 } else { 2 },
    row-gutter: 0.55em,
    ..questions.pos().map(((number, keys)) => (
      strong(number),
      pad(right: 1em, keys.map(((letter, key)) => box[#text(fill: muted, emph(letter))~#key]).join(h(0.8em))),
    )).flatten(),
  )
})
