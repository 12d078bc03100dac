// What a question's Markdown is turned into. `room` is the width of a line of text, in ems.
#import "settings.typ": picture-scale, room

#let maths(alt, equation) = math.equation(alt: alt, equation.body)
#let nested(body) = {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  math.equation(alt: "part of the formula", body)
}
#let boxed(body) = box(stroke: 0.5pt, inset: 0.3em, nested(math.display(body)))
#let coloured(colour, body) = text(fill: colour, body)
#let phantom = hide
#let narrow(body) = box(width: 0pt, nested(body))
#let flat(body) = box(height: 0pt, nested(body))
#let ruled(sides, across, down, ..cells) = math.mat(delim: none, (box(grid(
  columns: sides.len(),
  align: sides.map(side => side + horizon),
  inset: (x: 0.5em, y: 0.3em),
  ..across.map(y => grid.hline(y: y, stroke: 0.5pt)),
  ..down.map(x => grid.vline(x: x, stroke: 0.5pt)),
  ..cells.pos().map(cell => math.equation(alt: "cell", cell)),
)),))

#let subheading(body) = block(sticky: true, above: 1.2em, strong(body))

#let lead-in(body) = block(sticky: true, par(body))

// Lets a line break inside a word that is longer than the line.
#let breakable(words, longer-than: 39) = {
  show regex("\\S{" + str(longer-than + 1) + ",}"): word => word.text.clusters().chunks(10).map(array.join).join(box())
  words
}

// Scales down only what would not fit.
#let shrink(body, inline: false) = {
  let fitted = layout(space => {
    let width = measure(body).width
    if width <= space.width { body } else { scale(space.width / width * 100%, reflow: true, box(width: width, body)) }
  })
  if inline { box(fitted) } else { fitted }
}

// Sets the pieces of a formula on as few lines as will hold them, lined up at the first relation.
#let broken(alt, pieces, width) = {
  let equation(body) = math.equation(block: true, alt: alt, body)
  let fits(body) = measure(equation(body)).width <= width
  let steps = ()
  for (role, piece) in pieces {
    if role == "sign" and steps.len() > 0 { steps.last().push(piece.body) } else { steps.push((piece.body,)) }
  }
  let left = steps.first().join()
  let lined-up = steps.len() > 1 and measure(equation(left)).width < width / 3
  let indent = if lined-up { left } else { [] }
  let lines = ()
  for terms in steps.slice(int(lined-up)) {
    let whole = fits(indent + terms.join())
    for (index, term) in (if whole { (terms.join(),) } else { terms }).enumerate() {
      if lines.len() > 0 and (whole or index > 0) and fits(indent + lines.last() + term) {
        lines.last() += term
      } else {
        lines.push(if index > 0 { h(1.5em) + $""$.body + term } else { term })
      }
    }
  }
  equation(indent + lines.map(line => $&$.body + line).join(linebreak()))
}

#let displayed(alt, estimate, ..pieces) = {
  let pieces = pieces.pos()
  let whole = math.equation(block: true, alt: alt, for (_, piece) in pieces { piece.body })
  if estimate <= room { return whole }
  block(width: 100%, layout(space => {
    if measure(whole).width <= space.width { return align(center, whole) }
    align(center, shrink(if pieces.len() > 1 { broken(alt, pieces, space.width) } else { whole }))
  }))
}

// An image keeps its natural size, unless that is wider than the space it has.
#let picture(file, alt) = box(baseline: 100% - 0.8em, if picture-scale == 1 { image(file, alt: alt) } else {
  layout(space => image(file, alt: alt, width: calc.min(space.width, picture-scale * measure(image(file)).width)))
})
#let pictures(body) = block(width: 100%, breakable: false, align(center, body))

#let cell-padding = 0.6

#let ruled-table(rows, aligns, row-headers) = {
  let (header, ..body) = rows
  let bold = text.with(weight: "bold")
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")  // or a tall fraction overlaps the next row
  table(
    columns: aligns.len(),
    align: aligns.map(side => side + horizon),
    stroke: none,
    inset: (x: cell-padding * 1em, y: 0.42em),
    table.hline(stroke: 0.8pt),
    ..if header.any(cell => cell != []) { (table.header(..header.map(bold)), table.hline(stroke: 0.4pt)) },
    ..body.map(((first, ..rest)) => (if row-headers { bold(first) } else { first }, ..rest)).flatten(),
    table.hline(stroke: 0.8pt),
  )
}

// A table that is too wide goes on below, a few columns at a time, with its row headers repeated.
#let data-table(rows, aligns: (), row-headers: false, widths: ()) = {
  let placed(body) = block(width: 100%, breakable: rows.len() > 20, align(center, body))
  let whole = ruled-table(rows, aligns, row-headers)
  let estimate = widths.enumerate().map(((column, width)) => {
    let numbers = rows.map(row => row.at(column)).filter(cell => type(cell) == str)
    2 * cell-padding + calc.max(width, ..numbers.map(number => 0.5 * number.len() - 0.2 * int("." in number)))
  }).sum()
  if estimate <= room { return placed(whole) }
  let part(columns) = ruled-table(
    rows.map(row => columns.map(column => row.at(column))),
    columns.map(column => aligns.at(column)),
    row-headers,
  )
  layout(space => {
    // Slightly smaller type is better than a stray column or two, except in large print.
    let width = measure(whole).width
    if width <= space.width { return placed(whole) }
    if width <= 1.12 * space.width and picture-scale == 1 and rows.len() <= 20 { return placed(shrink(whole)) }
    let repeated = if aligns.len() > 1 { (0,) } else { () }
    let parts = (repeated,)
    for column in range(repeated.len(), aligns.len()) {
      if parts.last() != repeated and measure(part(parts.last() + (column,))).width > space.width {
        parts.push(repeated)
      }
      parts.last().push(column)
    }
    for columns in parts { placed(part(columns)) }
  })
}
