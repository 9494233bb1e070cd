/**
 * Keeps a reply's words and acts together. The buttons give sentences, each with its acts. The
 * wizard may type around them and over them, and an act holds for as long as the words say it.
 */

/**
 * @typedef {object} Sentence
 * @property {string} topic the same when another entity or wish changes the words
 * @property {string} text none for an offer that is left implicit
 * @property {string[]} acts
 * @property {string[]} values what it names of the entity
 * @property {number | null} row that entity's
 * @property {boolean} [unpicked] whether only the wizard's own words keep it
 * @typedef {{sentence: Sentence, start: number, end: number}} Place
 */

const TAKEN = "\uffff"; // stands in for the words of a sentence that has been found
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}";
const LETTER = `(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}]`;
const PUNCTUATION = `[^\\p{L}\\p{M}\\p{N}\\s${TAKEN}]`;

/** @param {string} text */
const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/**
 * Matches any of these values as whole words, spelt just so.
 * @param {string[]} values
 */
function naming(values) {
  const longestFirst = [...values].sort((a, b) => b.length - a.length).map(literal);
  return new RegExp(`(?<!${LETTER})(?:${longestFirst.join("|")})(?!${LETTER})`, "gu");
}

/**
 * @param {string} text
 * @param {Sentence} sentence
 */
function names(text, { values }) {
  return values.length > 0 && values.every((value) => naming([value]).test(text));
}

/**
 * Matches a sentence, whatever has been done to its case and punctuation.
 * @param {string} text
 */
function loosely(text) {
  const words = text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [literal(text)];
  const between = `(?:${PUNCTUATION}|\\s)+`;
  return new RegExp(`(?<!${LETTER})${words.join(between)}(?!${LETTER})${PUNCTUATION}*`, "iu");
}

/**
 * Where in `text` the sentences stand, unless they are typed over, and what is typed around them.
 * @param {string} text
 * @param {Sentence[]} sentences
 * @returns {{places: Place[], typed: string}}
 */
function locate(text, sentences) {
  const places = [];
  let rest = text;
  for (const sentence of [...sentences].sort((a, b) => b.text.length - a.text.length)) {
    if (!sentence.text) continue;
    const match =
      new RegExp(literal(sentence.text)).exec(rest) ?? loosely(sentence.text).exec(rest);
    if (!match) continue;
    const [start, end] = [match.index, match.index + match[0].length];
    places.push({ sentence, start, end });
    rest = rest.slice(0, start) + TAKEN.repeat(end - start) + rest.slice(end);
  }
  return { places: places.sort((a, b) => a.start - b.start), typed: rest };
}

/**
 * The sentences that `text` says: in their own words, or in others that name the same values.
 * @param {string} text
 * @param {Sentence[]} sentences
 */
export function said(text, sentences) {
  const found = new Set(locate(text, sentences).places.map((place) => place.sentence));
  for (const sentence of sentences) if (names(text, sentence)) found.add(sentence);
  // Telling of an entity implies an offer that has no words, and means nothing without an offer.
  const told = sentences.filter((sentence) => sentence.topic.startsWith("inform("));
  const offer = sentences.find((sentence) => sentence.topic === "offer(name)");
  if (offer && !offer.text && told.some((sentence) => found.has(sentence))) found.add(offer);
  if (!(offer && found.has(offer))) for (const sentence of told) found.delete(sentence);
  return found;
}

/** @param {Sentence} sentence */
function offers({ acts }) {
  return acts.some((act) => act.startsWith("offer("));
}

/** @param {string[]} parts */
function join(parts) {
  const trimmed = parts.map((part) => part.replace(/^ +| +$/g, ""));
  return trimmed.filter(Boolean).join(" ");
}

/**
 * Put the `next` sentences in place of those that `text` was made from, and keep what was typed.
 * @param {{text: string, sentences: Sentence[]}} reply
 * @param {Sentence[]} next
 */
export function reword({ text, sentences }, next) {
  if (JSON.stringify(sentences) === JSON.stringify(next)) return { text, sentences };
  if (text === join(sentences.map((sentence) => sentence.text)))
    return { text: join(next.map((sentence) => sentence.text)), sentences: next };

  const [{ places, typed }, held] = [locate(text, sentences), said(text, sentences)];
  const reworded = [...held].filter((old) => !places.some((place) => place.sentence === old));
  const rename = renaming([...reworded, ...[...held].filter(offers)], next);
  // A sentence that the wizard has deleted stays out. An offer that was implicit gets its words.
  const worded = sentences.filter((old) =>
    held.has(old) ? old.text || names(typed, old) : !old.unpicked,
  );
  const fresh = next.filter(({ topic }) => !worded.some((old) => old.topic === topic));
  const unplaced = new Map(next.map((sentence) => [sentence.topic, sentence]));

  const parts = [];
  let at = 0;
  for (const { sentence, start, end } of places) {
    const successor = unplaced.get(sentence.topic);
    unplaced.delete(sentence.topic);
    parts.push(rename(text.slice(at, start)));
    while (successor && fresh.length && next.indexOf(fresh[0]) < next.indexOf(successor))
      parts.push(fresh.shift()?.text ?? "");
    parts.push(
      successor?.text === sentence.text ? text.slice(start, end) : (successor?.text ?? ""),
    );
    at = end;
  }
  const words = join([...parts, rename(text.slice(at)), ...fresh.map((sentence) => sentence.text)]);
  // The wizard's own words for a sentence outlast its button, and so do its acts.
  const left = [...held].filter((old) => !next.some(({ topic }) => topic === old.topic));
  const stillSaid = said(words, [...next, ...left]);
  const kept = left.filter((old) => stillSaid.has(old)).map((old) => ({ ...old, unpicked: true }));
  return { text: words, sentences: [...next, ...kept] };
}

/**
 * Carries a change of entity into the wizard's own words, where they name what these sentences do.
 * @param {Sentence[]} sentences
 * @param {Sentence[]} next
 * @returns {(typed: string) => string}
 */
function renaming(sentences, next) {
  /** @type {Map<string, string>} */
  const changes = new Map();
  for (const { topic, values } of sentences) {
    const successors = next.find((sentence) => sentence.topic === topic)?.values ?? [];
    if (successors.length === values.length)
      for (const [n, value] of values.entries()) changes.set(value, successors[n]);
  }
  if (!changes.size) return (typed) => typed;
  return (typed) => typed.replace(naming([...changes.keys()]), (old) => changes.get(old) ?? old);
}
