const index = JSON.parse(document.getElementById("index").textContent);
const search = document.getElementById("search"), results = document.getElementById("results");
const plain = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

// Each topic that has a word beginning with `start`: whole words first, then by probability.
function find(start) {
  return index.flatMap(topic => {
    const padded = topic.words.map(([word]) => ` ${plain(word)} `);
    const whole = padded.findIndex(word => word.includes(` ${start} `));
    const rank = whole >= 0 ? whole : padded.findIndex(word => word.includes(` ${start}`));
    if (rank < 0) return plain(topic.label).includes(start) ? [{ topic, why: "in its name", score: 2 }] : [];
    const [word, probability] = topic.words[rank];
    const why = `${word}: rank ${rank + 1}, ${(100 * probability).toFixed(2)}%`;
    return [{ topic, why, score: probability + (whole >= 0) }];
  }).sort((a, b) => b.score - a.score);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

search.oninput = search.onfocus = () => {
  const typed = plain(search.value);
  results.hidden = !typed;
  if (!typed) return;
  // The topics hold lemmas, so "cookies" is also tried without its ending.
  const tries = [typed, ...[/s$/, /(ies|es|ed|ing)$/].map(ending => typed.replace(ending, "") || typed)];
  const hits = tries.map(find).find(found => found.length) ?? [];
  results.replaceChildren(...hits.map(({ topic, why }) => element("li", {},
    element("a", { href: `#${topic.id}` }, `${topic.title}: ${topic.label}`, element("small", {}, why)))));
  if (!hits.length) results.append(element("li", { className: "note" }, "Not among any topic’s top words or names."));
};
search.onkeydown = event => event.key === "Enter" && results.querySelector("a")?.click();
onclick = event => { if (event.target !== search) results.hidden = true; };
onbeforeprint = () => document.querySelectorAll("details").forEach(details => { details.open = true; });
