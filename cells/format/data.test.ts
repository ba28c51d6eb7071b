import {expect, test} from "vitest";
import {parseRows, readText} from "./data.js";

const read = (file) => parseRows("a.csv", readText("a.csv", Buffer.from(file)), {typed: true});

test.each([
  ["a BOM and CRLF", "\ufeffname,ms\r\né,1.5\r\n"],
  ["empty rows", "\nname,ms\n,\né,1.5\n\n\n"],
  ["empty columns", ",name,ms,,\n,é,1.5,,\n"],
  ["spaces and quotes", 'name , ms\n"é", 1.5']
])("a CSV with %s gives the same rows as a clean one", (_, file) => {
  expect(read(file)).toEqual([{name: "é", ms: 1.5}]);
});

test("a column of values with no name is kept, as pandas writes its index", () => {
  expect(read(",ms\n0,1.5")).toEqual([{"": 0, ms: 1.5}]);
});

test.each([
  [Buffer.from("name\né", "latin1"), "a.csv: the file is not UTF-8"],
  [Buffer.from("\ufeffname\né", "utf16le"), "a.csv: the file is not UTF-8"],
  ["name;ms\na;1,5", "a.csv: row 1 is separated by semicolons"],
  ["Timings\n\nname,ms\na,1", "a.csv: row 3 has more values than the first row"],
  ["Timings,,\nname,ms,n\na,1,2", "a.csv: row 2 has more values than the first row"],
  ["ms,ms\n1,2", "a.csv: row 1 names two columns ms"]
])("a CSV that would be misread is refused: %#", (file, message) => {
  expect(() => read(file)).toThrow(message);
});
