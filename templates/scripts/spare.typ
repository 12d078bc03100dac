// A leaf of spare paper for extra working. Every copy is the same, so it may be photocopied.
#import "script.typ": furniture, working-heading
#let data = json("script.json")
#set document(title: data.title + ": " + data.words.extra)
#set text(font: "New Computer Modern", size: 10.5pt, lang: data.words.language)
#set page(paper: data.paper, margin: (x: 20mm, top: 18mm), foreground: furniture(data))
#show heading: set text(size: 1em / 1.4)

#for _ in data.codes {
  page(working-heading(heading(data.title + ": " + data.words.extra), data.words.spare_advice, grid(
    columns: (2fr, 1fr), rows: 14mm, stroke: 0.4pt + luma(150), inset: 0.6em,
    ..(data.words.code, data.words.spare_question).map(text.with(size: 0.88em, fill: luma(85))),
  )))
}
