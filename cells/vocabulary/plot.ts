import * as library from "@observablehq/plot";

/** Observable Plot: `Plot.dot(rows, {x: "lanes", y: "ms"}).plot()`. */
export const Plot = library;
