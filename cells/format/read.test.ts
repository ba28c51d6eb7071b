import {expect, test} from "vitest";
import {readNotebook} from "./read.js";
import {summarize} from "./summary.js";
import {blankNotebook} from "./write.js";

const FILE = blankNotebook("Loads & <stores>");

test.each([
  ["", "a.html:1: this is not a notebook"],
  ["<h1>A page</h1><script>1</script>", "a.html:1: this is not a notebook"],
  ["<notebook>\n<script>1", "a.html:2: this cell has no </script>"],
  ["<notebook>\n<script>1</script>\n", "a.html:3: the file ends before </notebook>"],
  ["<notebook>\n<script>'</script>'\n</script></notebook>", "a.html:3: </script> closes no cell"],
  ["<notebook>\n<<<<<<< a\n=======\n>>>>>>> b\n</notebook>", "a.html:2: a merge conflict"]
])("the damaged file %j is refused with its line and cause", (file, message) => {
  expect(() => readNotebook(file, "a.html")).toThrow(message);
});

test("a file cut short anywhere is refused", () => {
  for (let length = 0; length < FILE.indexOf("</notebook>") + "</notebook>".length; length++) {
    expect(() => readNotebook(FILE.slice(0, length)), `${length} characters`).toThrow();
  }
});

test("a BOM and CRLF make no difference to the cells", () => {
  const contents = (file) => readNotebook(file).cells.map(({written}) => written.content);
  expect(contents(`\ufeff${FILE.replaceAll("\n", "\r\n")}`)).toEqual(contents(FILE));
});

test("a cell pasted in with no id, or with another's, renumbers no other", () => {
  const tags = ['id="1"', "", 'id="2"', 'id="1"', 'id="3"'].map((id) => `<script ${id}></script>`);
  const {cells} = readNotebook(`<notebook>${tags.join("")}</notebook>`);
  expect(cells.map(({id}) => id)).toEqual([1, 4, 2, 5, 3]);
});

test("a notebook's meta tags give its sentence, picture and place", () => {
  const tags = `<meta name="description"\n content="Is a &lt; b > c?"><meta name=order content=2>
    <meta property="og:image" content="pictures/a.webp" />`;
  expect(summarize(FILE.replace("</title>", `</title>${tags}`))).toEqual({
    title: "Loads & <stores>",
    description: "Is a < b > c?",
    picture: "pictures/a.webp",
    order: 2
  });
});
