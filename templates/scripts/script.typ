// What turns a question paper into a script: corner marks, a code on each page, and a record of places.
// The reader looks for the marks exactly where the data puts them, so move none.

#let note(..fields) = [#metadata(fields.pos())<script-place>]
#let corners(..fields) = place(top + left, note(..fields)) + place(bottom + right, note("corner"))
#let has-ticks = state("has-ticks", false)

// quizgen puts these four into the texts that it gives to sheet.typ.
#let question(number) = note("question", number)
// The strut moves boxes apart, so that writing that strays from one does not land in the next.
#let part(label, ticks) = box(height: 1.45em) + sym.wj + note("part", label) + has-ticks.update(ticks)
#let name(body) = note("name") + if body == [] { box(height: 1.05em) } else { body } + note("corner")
#let option(letter) = box(width: 1.7em, height: 1.25em, baseline: 0.28em, {
  place(start + horizon, dx: 0pt, box(width: 2.9em, h(-1.2em) + box(
    width: 1.2em, height: 1.2em, baseline: 0.26em, stroke: 0.6pt + luma(40), radius: 1pt, corners("tick", letter),
  ) + h(0.5em) + letter))
})

#let at(x, y, body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)
#let area(b, body, ..style) = at(b.x, b.y, box(width: b.width * 1mm, height: b.height * 1mm, ..style, body))

#let furniture(data) = context {
  for (x, y) in data.mark_centres {
    for (r, fill) in data.mark_radii.rev().zip((black, white, black)) { at(x - r, y - r, circle(radius: r * 1mm, fill: fill)) }
  }
  for b in data.bars { area(b, none, fill: black) }
  if here().page() <= data.codes.len() {
    let (qr, code) = data.codes.at(here().page() - 1)
    area(data.qr_code, image(bytes(qr), format: "svg", width: 100%, alt: code), fill: white, outset: 2mm)
    area(data.caption, align(right + horizon, text(font: "DejaVu Sans Mono", size: 10pt, weight: "bold", dir: ltr, code)))
  }
}

// A place to answer is any empty `rect`, any empty `box` with a line, and whatever has the label <answer>.
#let scannable(data, body) = {
  set page(foreground: furniture(data))
  show rect: it => if it.body != none or it.height == auto { it } else {
    context block(
      width: it.width, height: it.height, radius: it.radius, fill: it.fill, breakable: false, corners("box"),
      stroke: if has-ticks.get() { (paint: luma(60), thickness: 0.6pt, dash: (8pt, 3.5pt)) } else if it.stroke == auto { black } else { it.stroke },
    )
  }
  show box: it => if it.body != none or it.stroke in (none, (:)) { it } else {
    box(width: it.width, height: it.height, baseline: it.baseline, stroke: it.stroke, radius: it.radius, fill: it.fill, corners("box"))
  }
  show <answer>: it => box(it + corners("box"))
  // The places leave with the PDF that they describe, so the two cannot disagree.
  context {
    set document(keywords: json.encode(pretty: false, query(<script-place>).map(found => {
      let (page, x, y) = found.location().position()
      (page, x.mm(), y.mm(), found.value)
    })))
  }
  body
}

#let working-heading(title, advice, fields) = {
  block(width: 100%, stroke: (bottom: 0.7pt + rgb("#1f3a5f")), inset: (bottom: 0.45em), below: 0.85em, {
    text(size: 1.12em, weight: "bold", fill: rgb("#1f3a5f"), title)
  })
  block(below: 1.1em, advice)
  fields
}

// Fills the back of a script's last leaf.
#let last-page(words, questions) = {
  pagebreak()
  note("extra")
  working-heading(words.extra, words.extra_advice, par(leading: 1.1em, {
    for number in questions { box(width: 4.6em, h(1.2em) + strong(option(str(number)))) + " " }
  }))
}
