// The answer sheets of one student. Every position comes from the data, because the reader looks for
// each mark, box and bubble exactly there: change the words and fonts if you like, but move nothing.
#let data = json(bytes(sys.inputs.data))
#let words = data.words
#let frame = data.frame

#set document(title: data.title + ": " + words.heading)
#set page(paper: data.paper, margin: 0mm)
#set text(size: 9pt, lang: words.language)

#let line-ink = 0.2mm + luma(50)
#let at(x, y, body) = place(top + left, dx: x * 1mm, dy: y * 1mm, body)
#let area(b, body, ..style) = at(b.x, b.y, box(width: b.width * 1mm, height: b.height * 1mm, ..style, body))
#let disc(x, y, r, body, ..style) = at(x - r, y - r, box(
  width: 2mm * r, height: 2mm * r, radius: 50%, ..style, align(center + horizon, body),
))
// Wording marks its bold words with asterisks. It is never evaluated.
#let bold-marked(words) = words.split("*").enumerate().map(((i, run)) => if calc.odd(i) { strong(run) } else { run }).join()
#let shrunk-to(width, body) = context {
  let natural = measure(body).width
  if natural <= width { body } else { scale(width / natural * 100%, reflow: true, box(width: natural + 1pt, body)) }
}
#let sign(symbol) = if symbol == "-" { "−" } else if symbol == "." { "•" } else { symbol }

#let draw(shape) = {
  set text(font: "DejaVu Sans Mono", size: 6pt * shape.scale, fill: luma(110), top-edge: "bounds", bottom-edge: "bounds")
  for b in shape.digit_boxes { area(b, none, stroke: line-ink) }
  for b in shape.bubbles {
    let named-outside = b.symbol == "undefined" or not shape.is_grid
    disc(b.x, b.y, shape.radius, if not named-outside { sign(b.symbol) }, stroke: line-ink)
    if not shape.is_grid {
      area((x: b.x - 3, y: b.y - shape.radius - 3.2 * shape.scale, width: 6, height: 2), align(center, text(
        size: 7.5pt * shape.scale, fill: black, top-edge: "cap-height", b.symbol,
      )))
    } else if named-outside {
      area((x: b.x - 2, y: b.y - shape.radius - 31.5, width: 4, height: 30), align(center + bottom, rotate(
        -90deg, reflow: true, text(size: 6.5pt * shape.scale, fill: black, words.undefined),
      )))
    }
  }
  let dash = if shape.kind != "written" { (1.2mm, 0.7mm) }
  area(shape.free_box, none, stroke: (paint: line-ink.paint, thickness: line-ink.thickness, dash: dash))
}
#let drawings = data.shapes.map(draw)

#let example = {
  set text(font: "DejaVu Sans Mono", size: 5pt)
  let written = ("-", "2", ".", "1", "0")
  at(0, 0, text(font: "Libertinus Serif", size: 8pt, words.example))
  for (column, character) in written.enumerate() {
    area((x: 4 * column, y: 3.2, width: 4, height: 5), stroke: line-ink, align(center + horizon, text(
      size: 10pt, style: "italic", if character == "-" { "−" } else { character },
    )))
    for (row, symbol) in if column == 0 { ("-",) } else { (".", "0", "1", "2", "3") }.enumerate() {
      let fill = if symbol == character { black }
      disc(4 * column + 2, 10.6 + 3.7 * row, 1.5, sign(symbol), stroke: line-ink, fill: fill)
    }
  }
}

#let header(number) = {
  shrunk-to(data.header.width * 1mm, text(size: 14pt, weight: "bold", data.title))
  at(0, 6.5, text(size: 10pt, words.heading + " · " + data.pages.at(number).caption))
  at(0, 12, shrunk-to(data.header.width * 1mm, text(size: 12pt, if data.student != "" { data.student } else {
    words.name + ": " + box(width: 90mm, stroke: (bottom: line-ink))
  })))
}

// A longer translation gets smaller type, so that it never runs into the answers.
#let instructions(width, height) = context {
  let typeset(size) = block(width: width, {
    set text(size: size * 1pt)
    set par(leading: 0.45em, spacing: 0.7em)
    for key in ("fill", "numbers", "correct", "keep_clear") { par(bold-marked(words.at(key))) }
  })
  typeset((9.5, 9, 8.5, 8, 7.5, 7, 6).find(size => size == 6 or measure(typeset(size)).height <= height))
}

#for (number, sheet) in data.pages.enumerate() {
  page(place(center + horizon, box(width: frame.width * 1mm, height: frame.height * 1mm, {
    for (x, y) in data.mark_centres {
      for (radius, fill) in data.mark_radii.rev().zip((black, white, black)) { disc(x, y, radius, none, fill: fill) }
    }
    for b in data.bars { area(b, none, fill: black) }
    area(data.header, header(number))
    at(0, 19.5, instructions(122mm, 29mm))
    at(125, 19.5, box(example))
    area(data.qr_code, image(bytes(sheet.qr), format: "svg", width: 100%, alt: words.code + " " + data.code))
    let code = text(font: "DejaVu Sans Mono", weight: "bold", size: 11pt, dir: ltr, data.code + "/" + str(number + 1))
    area((x: data.qr_code.x - 3, y: 44.5, width: data.qr_code.width + 6, height: 4), align(center, code))
    area((x: 80, y: 255, width: 97, height: 4), align(right, words.code + " " + code))
    for field in sheet.fields {
      let shape = data.shapes.at(field.shape)
      at(field.x, field.y, pdf.artifact(box(drawings.at(field.shape))))
      at(field.x, field.y + 0.7, shrunk-to(shape.free_box.width * 1mm, {
        text(size: 10pt * shape.scale, weight: "bold", field.label)
        if field.label in data.units { h(0.4em) + text(size: 9pt * shape.scale, "(" + data.units.at(field.label) + ")") }
        if not shape.is_grid { h(0.5em) + text(size: 8pt * shape.scale, words.at(shape.kind)) }
      }))
    }
  })))
}
