// Reads arithmetic, and nothing else. Whatever could mean two things is refused, for the student to retype.

export class Unreadable extends Error {}

const LETTERS = "αalpha βbeta γgamma δdelta εepsilon ηeta θtheta λlambda μmu πpi ρrho σsigma τtau".split(" ");
const SIGNS = { "−": "-", "–": "-", "×": "*", "⋅": "*", "÷": "/", "⁄": "/", "[": "(", "]": ")", ŷ: "y_hat" };
const SPELLINGS = { ...SIGNS, ...Object.fromEntries(LETTERS.map((x) => [x[0], x.slice(1)])) };
const CONSTANTS = { e: Math.E, pi: Math.PI };
const FUNCTIONS = { ln: Math.log };
for (const name of "exp log2 log10 sqrt cbrt abs floor ceil sin cos tan sinh cosh tanh max min".split(" ")) FUNCTIONS[name] = Math[name];
const NUMERAL = /^(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/;
const DEEPEST = 40;

// Fourteen digits leave out the noise of binary arithmetic. The ends of ranges have as many.
const tidy = (number) => Number(number.toPrecision(14));

function refuse() {
  throw new Unreadable();
}

function plain(text) {
  if (/\d\s*[¼-¾⅐-⅞]/.test(text)) refuse();
  const raised = text.replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^($&)").replace(/[¼-¾⅐-⅞]/g, "($&)").normalize("NFKC");
  return [...raised].map((x) => SPELLINGS[x] ?? x).join("").replaceAll("**", "^").trim();
}

function tokens(text, variables) {
  const bare = (name) => name.replaceAll("_", "");
  const names = [...variables, ...Object.keys(FUNCTIONS), "log", ...Object.keys(CONSTANTS)];
  names.sort((a, b) => bare(b).length - bare(a).length);
  const found = [];
  for (let rest = text.replace(/(?<=[a-z])_(?=\w)/gi, ""); (rest = rest.trimStart()); ) {
    const starting = names.filter((name) => rest.toLowerCase().startsWith(bare(name).toLowerCase()));
    const longest = starting.filter((name) => bare(name).length === bare(starting[0]).length);
    const name = longest.find((x) => rest.startsWith(bare(x))) ?? (longest.length === 1 ? longest[0] : null);
    const token = name ?? (NUMERAL.exec(rest) ?? /^[-+*/^(),%√]/.exec(rest) ?? refuse())[0];
    found.push(token);
    rest = rest.slice(bare(token).length);
  }
  return found;
}

// Returns a function from the variables' values to the value of the text.
function parse(text, { log }, variables = []) {
  const rest = tokens(text, variables);
  const take = (...wanted) => (wanted.includes(rest[0]) ? rest.shift() : null);
  const joined = (left, right, work) => (at) => work(left(at), right(at));
  const follows = () => /^[\p{L}(√]/u.test(rest[0] ?? "");
  let depth = 0;

  function sum() {
    let value = product();
    for (let sign; (sign = take("+", "-")); ) value = joined(value, product(), sign === "+" ? (a, b) => a + b : (a, b) => a - b);
    return value;
  }

  function product() {
    let value = signed();
    for (let sign, last; (sign = take("*", "/")) || follows(); last = sign) {
      if (!sign && last === "/") refuse(); // 1/2e
      value = joined(value, signed(), sign === "/" ? (a, b) => a / b : (a, b) => a * b);
    }
    return value;
  }

  function signed() {
    if (++depth > DEEPEST) refuse();
    const sign = take("+", "-");
    const value = sign ? signed() : power();
    depth--;
    return sign === "-" ? (at) => -value(at) : value;
  }

  function power() {
    const base = atom();
    if (take("%")) return (at) => base(at) / 100;
    if (!take("^")) return base;
    const isBracketed = rest[0] === "(";
    const value = joined(base, signed(), Math.pow);
    return follows() && !isBracketed ? refuse() : value; // e^2pi
  }

  function bracketed() {
    const inside = [sum()];
    while (take(",")) inside.push(sum());
    return take(")") ? inside : refuse();
  }

  function atom() {
    const token = rest.shift() ?? refuse();
    if (variables.includes(token)) return (at) => at[token];
    if (NUMERAL.test(token)) return () => Number(token);
    if (token in CONSTANTS) return () => CONSTANTS[token];
    if (token === "√") {
      const inside = atom();
      return follows() ? refuse() : (at) => Math.sqrt(inside(at));
    }
    const work = token === "(" ? (x) => x : FUNCTIONS[token === "log" ? { e: "ln", 2: "log2", 10: "log10" }[log] : token];
    if (!work || (token !== "(" && !take("("))) refuse();
    const inside = bracketed();
    if (inside.length > 1 !== ["max", "min"].includes(token)) refuse();
    return (at) => work(...inside.map((x) => tidyIfStepped(token, x(at))));
  }

  const value = sum();
  return rest.length ? refuse() : value;
}

const tidyIfStepped = (name, number) => (["floor", "ceil"].includes(name) ? tidy(number) : number);

function number(typed, context) {
  const unit = context.percent ? "%" : context.unit;
  let text = typed.trim();
  if (unit && text.endsWith(unit)) text = text.slice(0, -unit.length);
  text = plain(text).replace(/(?<=\d) ?x ?(?=10\^)/, "*");
  // A count cannot be 1.352, so the mark is for thousands. In 2,000 it may be either.
  if (context.whole && !context.mark && /^[1-9]\d{0,2}[.,](?![05]00)\d{3}$/.test(text)) text = text.replace(/[.,]/, "");
  const marks = [...text.matchAll(/(?<![\d.])[1-9]\d{0,2}([.,])\d{3}(?!\d)/g)].map((found) => found[1]);
  const isGrouped = marks.some((mark) => context.whole || (mark === "," && context.mark !== ","));
  const isRecurring = /\.\d*\(\d+\)/.test(text);
  // A date, a power of ten that has lost its ^, plus or minus, or a dash that may be a bullet.
  const isOther = /^\d+([-/])\d+\1\d+$|\*10-\d+$|\+-|^- /.test(text);
  if (isGrouped || isRecurring || isOther || (context.percent && text.includes("%"))) refuse();
  if (!/max|min/i.test(text)) text = text.replace(/(?<=\d),(?=\d)/g, ".");
  const value = parse(text, context)();
  return Number.isFinite(value) ? tidy(value) : refuse();
}

// Hides what is inside brackets.
function masked(text) {
  let depth = 0;
  return text.replace(/[^]/g, (x) => ((depth += (x === "(") - (x === ")")) ? "#" : x));
}

function split(text, separator) {
  const cuts = [...masked(text).matchAll(separator)];
  return [0, ...cuts.map((x) => x.index + x[0].length)].map((from, at) => text.slice(from, cuts[at]?.index).trim());
}

function items(text) {
  const found = [/;/g, /, /g, /,/g].map((x) => split(text, x)).find((x) => x.length > 1) ?? [text];
  // Spaces separate only what cannot be arithmetic.
  const spaced = /(?<=[\d)])\s+(?=-?[\d.#])/g;
  return found.flatMap((x) => (/^(-?[\d./]+\s*)+$|^(\([^()]*[,;][^()]*\)\s*)+$/.test(x) && found.length === 1 ? split(x, spaced) : [x]));
}

const unwrapped = (text) => (/^#+\)$/.test(masked(text)) ? text.slice(1, -1).trim() : text);

function list(typed, part) {
  const width = part.exact[0]?.length ?? 2;
  const text = plain(typed).replace(/^\{(.*)\}$/, "($1)");
  const isOnePoint = width > 1 && !/^\(\s*\(/.test(text);
  const found = items(isOnePoint ? text : unwrapped(text)).map((x) => (width > 1 ? items(unwrapped(x)) : [x]));
  if (found.some((item) => item.length !== width)) refuse();
  // 1,5,2,5 may be two numbers or four, and 1+2+3 one or three.
  const isDoubtful = /\d,\d/.test(text) ? !text.includes(";") : /\d ?[+*] ?\d/.test(text);
  if (width === 1 && isDoubtful && found.length !== part.exact.length) refuse();
  return found.map((item) => item.map((x) => number(x, part.context)));
}

function cells(typed, part) {
  const found = typed.split(/[|;]/).map((x) => x.trim());
  if (found.length !== part.exact.length) refuse();
  return found.map((x) => [/^[-_?.]*$/.test(x) ? null : number(x, part.context)]);
}

function formula(typed, part) {
  const variables = Object.keys(part.points[0]);
  const [, label, text] = /^(?:(\w+) *=)?([^]*)$/.exec(plain(typed));
  if (variables.includes(label)) refuse(); // an equation that is not solved
  const values = part.points.map(parse(text, part.context, variables));
  if (!values.slice(0, part.needed).every(Number.isFinite)) refuse();
  return values.map((x) => [Number.isFinite(x) ? x : NaN]);
}

// Each returns the answer's items, and each item is its numbers. An empty cell is null.
export const READERS = { text: () => [], number: (text, part) => [[number(text, part.context)]], list, cells, formula };
