#pragma once

#include <string_view>

/// The fixed parts of the HTML report.
namespace pyext::audit::html {

inline constexpr std::string_view style = R"css(
:root { color-scheme: light dark; --line: #8884; --soft: #8881; --dim: light-dark(#59636e, #9aa4af);
  --error: light-dark(#b3261e, #ff8a80); --warning: light-dark(#8a5a00, #f2c14e);
  --good: light-dark(#1a7f37, #6fdd8b); }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 0 auto; padding: 1rem 1.5rem 4rem; }
h1 { font-size: 1.5rem; margin-bottom: 0; }
h2 { font-size: 1.15rem; margin: 2rem 0 .4rem; border-bottom: 1px solid var(--line); }
h2, td, p, dd, li { overflow-wrap: anywhere; }
[hidden] { display: none !important; }
form { display: flex; flex-wrap: wrap; gap: .5rem 1.2rem; margin: 1rem 0; }
input, select { font: inherit; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .25rem .8rem .25rem 0; border-bottom: 1px solid var(--line); }
td:first-child { min-width: 11rem; }
th, td:nth-child(2), td:nth-child(3) { white-space: nowrap; }
td p { margin: 0; }
.security { background: light-dark(#b3261e, #8c1d18); color: #fff; border-radius: .25rem; padding: 0 .3rem; white-space: nowrap; }
.failed, .not-audited, .added { color: var(--error); }
.warning, .upkeep, .incomplete { color: var(--warning); }
.passed { color: var(--good); }
.note, .no-sdist, .dim, dt { color: var(--dim); }
article { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: 0 1rem;
  padding: .5rem 0; border-bottom: 1px solid var(--line); }
article p { margin: 0 0 .2rem; }
pre { margin: 0; padding: .3rem .5rem; background: var(--soft); font-size: 13px; overflow-x: auto; }
pre:empty { visibility: hidden; }
mark { background: #f2c14e44; color: inherit; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0 1rem; }
dd { margin: 0; }
@media (max-width: 50rem) { article { grid-template-columns: minmax(0, 1fr); } }
)css";

inline constexpr std::string_view filters = R"html(
<label>Find <input id="words" type="search"></label>
<label>Severity <select id="severity">
<option value="0">all</option><option value="1" selected>warnings and errors</option>
<option value="2">errors</option></select></label>
)html";

inline constexpr std::string_view script = R"js(
const byId = id => document.getElementById(id);
function filter() {
  const words = byId("words").value.toLowerCase(), family = byId("family").value;
  const least = Number(byId("severity").value);
  const has = element => element.textContent.toLowerCase().includes(words);
  for (const section of document.querySelectorAll("section")) {
    const isNamed = has(section.querySelector("h2"));
    let shown = 0;
    for (const finding of section.querySelectorAll("article")) {
      finding.hidden = Number(finding.dataset.level) < least || !(isNamed || has(finding)) ||
        !finding.dataset.families.split(" ").includes(family);
      shown += !finding.hidden;
    }
    section.hidden = byId("row-" + section.id).hidden =
      !shown && (!isNamed || family !== "all" || least === 2);
  }
}
const form = document.querySelector("form");
form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", event => event.preventDefault());
filter();
)js";

}  // namespace pyext::audit::html
