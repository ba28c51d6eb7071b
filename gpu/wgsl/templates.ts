// wesl 0.7.31 looks past a closing bracket for the end of a template list, and so cannot parse
// `select(0, 1, a < b) > c`. Its linker makes streams of its own, so the class itself is corrected.

import {WeslStream} from "wesl/core";

WeslStream.prototype.nextTemplateStartToken = function () {
  const before = this.position();
  const opening = this.matchKind("symbol", "<");
  if (!opening) return null;
  const isTemplate = listCloses(this);
  this.reset(isTemplate ? opening.end : before);
  return isTemplate ? opening : null;
};

/** WGSL's "Template List Discovery", from just after a name and its `<`. */
function listCloses(stream: WeslStream): boolean {
  let [lists, brackets] = [1, 0];
  for (let token; (token = stream.nextToken());) {
    const {text} = token;
    if (text === "(" || text === "[") brackets++;
    else if (text === ")" || text === "]") brackets--;
    else if (/^[;{:=]$/.test(text)) return false;
    else if (brackets > 0) continue;
    else if (text === "&&" || text === "||") return false;
    else if (text === "<") lists++;
    else if (text.startsWith(">")) lists -= text.startsWith(">>") ? 2 : 1;
    if (brackets < 0) return false;
    if (lists <= 0) return true;
  }
  return false;
}
