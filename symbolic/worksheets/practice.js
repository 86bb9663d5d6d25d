"use strict";
// A number is a pair of BigInts, so that no answer is judged in floating point.

const pictures = JSON.parse(document.getElementById("pictures").textContent);
const pair = ([top, bottom]) => [BigInt(top), BigInt(bottom)];
const minus = ([a, b], [c, d]) => [a * d - c * b, b * d];
const times = ([a, b], [c, d]) => [a * c, b * d];
const size = ([a, b]) => [a < 0n ? -a : a, b];
const isBelow = (x, y) => minus(x, y)[0] < 0n;
const tenTo = (n) => (n < 0 ? [1n, 10n ** BigInt(-n)] : [10n ** BigInt(n), 1n]);

// Its value, the unit of its last digit, and its digits as a whole number.
function decimal(text) {
  const found = /^(?=\.?\d)(\d*)(?:\.(\d*))?(?:(?:e| ?[x×*] ?10\^)([-+]?\d{1,3}))?$/i.exec(text);
  if (!found) return null;
  const [, whole, places = "", power = "0"] = found;
  const unit = tenTo(Number(power) - places.length);
  const digits = BigInt(whole + places);
  return { value: times([digits, 1n], unit), unit, digits };
}

function fraction(text) {
  const found = /^(?:(\d+) )?([^ /]+) ?\/ ?([^ /]+)$/.exec(text);
  const [top, bottom] = found ? found.slice(2).map(decimal) : [];
  if (!top || !bottom || !bottom.digits) return null;
  const [a, b] = times(top.value, [bottom.value[1], bottom.value[0]]);
  return { value: [a + BigInt(found[1] || 0) * b, b] };
}

function number(text) {
  const [, sign, body, percent] = /^([-+]?) ?(.*?) ?(%?)$/.exec(text);
  const found = decimal(body) || fraction(body);
  if (!found) return null;
  const scale = [sign === "-" ? -1n : 1n, percent ? 100n : 1n];
  return { ...found, value: times(found.value, scale), unit: found.unit && times(found.unit, size(scale)) };
}

// A comma may be a decimal point, or may mark thousands.
function readings(typed) {
  const text = typed.replace(/(\d)([¼-¾⅐-⅞])/, "$1 $2").replace(/[⁰-⁹²³¹]/g, "?").normalize("NFKC")
    .replace(/[−–]/g, "-").replace("⁄", "/").replace("·", ".").replace(/\s+/g, " ").trim();
  const spellings = [text.replace(/,/g, ".")];
  if (/^-?[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?$/.test(text)) spellings.push(text.replace(/[, ]/g, ""));
  return spellings.map(number).filter(Boolean);
}

function judged({ value, unit, digits }, rule) {
  const gap = size(minus(value, pair(rule.value)));
  if (!gap[0]) return ["right", "Right."];
  if (unit && rule.span) {
    const [low, high] = rule.span.map(pair);
    if (isBelow(low, value) && isBelow(value, high)) return ["right", `Right, ${rule.asked}.`];
  }
  const isRounding = unit && digits && !isBelow(times(unit, [1n, 2n]), gap);
  if (isRounding && rule.asked) return ["wrong", `Close, but give it ${rule.asked}.`];
  if (isRounding && digits < 10n) return ["wrong", "Close, but give more digits."];
  if (isRounding) return ["rounded", "Right, but rounded."];
  return ["wrong", "Not yet. Try again, or take a hint."];
}

function verdict(form) {
  const answer = new FormData(form).get("answer");
  if (!form.dataset.rule) {
    if (answer === null) return ["unclear", "Choose an answer first."];
    return answer === "1" ? ["right", "Right."] : ["wrong", "Not yet. Try again, or take a hint."];
  }
  const rule = JSON.parse(form.dataset.rule);
  const found = readings(answer).map((each) => judged(each, rule));
  if (rule.percentage && readings(`${answer}%`).some((each) => judged(each, rule)[0] !== "wrong")) {
    found.push(["unclear", "If that is a percentage, add the % sign."]);
  }
  const unread = ["unclear", "Type a fraction, a decimal or a percentage."];
  return found.find(([status]) => status !== "wrong") || found[0] || unread;
}

function say(form, [status, text]) {
  const line = form.querySelector(".verdict");
  line.dataset.status = status;
  line.textContent = text;
}

function show(section, at) {
  const variants = section.querySelectorAll("template");
  section.dataset.at = at % variants.length;
  section.querySelector(".shown").replaceChildren(variants[at % variants.length].content.cloneNode(true));
  fillPictures(section);
}

function fillPictures(within) {
  for (const image of within.querySelectorAll("img")) image.src = pictures[image.dataset.picture];
}

// The button stays in reach when all is shown, so that the keyboard does not lose its place.
function reveal(button) {
  const hidden = button.closest(".part").querySelectorAll(`.${button.dataset.shows} > [hidden]`);
  if (hidden.length) hidden[0].hidden = false;
  if (hidden.length <= 1) button.setAttribute("aria-disabled", "true");
  button.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  event.preventDefault();
  say(event.target, verdict(event.target));
});
document.addEventListener("input", (event) => say(event.target.form, ["", ""]));
document.addEventListener("click", ({ target }) => {
  if (target.dataset.shows) reveal(target);
  if (target.matches(".again")) {
    const section = target.closest("section");
    show(section, Number(section.dataset.at) + 1);
    section.querySelector("h2").focus();
  }
});
for (const section of document.querySelectorAll("section")) show(section, 0);
fillPictures(document);
