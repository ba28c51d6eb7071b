// A rippled sheet of any size, as a file: 2,000 triangles for each unit of its height.

const WIDTH = 1000;

export function sheetAsPly(height: number): Uint8Array {
  const header = `ply
format binary_little_endian 1.0
element vertex ${(WIDTH + 1) * (height + 1)}
property float x
property float y
property float z
element face ${2 * WIDTH * height}
property list uchar int vertex_indices
end_header
`;
  const vertices = byRow(height + 1, (y) =>
    Buffer.from(Float32Array.from(points(y).flat()).buffer)
  );
  const faces = byRow(height, (y) => {
    const bytes = Buffer.alloc(13 * 2 * WIDTH, 3);
    triangles(y)
      .flat()
      .forEach((vertex, i) => bytes.writeInt32LE(vertex, 4 * i + Math.floor(i / 3) + 1));
    return bytes;
  });
  return Buffer.concat([Buffer.from(header), ...vertices, ...faces]);
}

export function sheetAsObj(height: number): Uint8Array {
  const lines = (keyword: string, rows: number[][], spell: (value: number) => string): Buffer =>
    Buffer.from(rows.map((row) => `${keyword} ${row.map(spell).join(" ")}\n`).join(""));
  return Buffer.concat([
    ...byRow(height + 1, (y) => lines("v", points(y), (value) => value.toFixed(4))),
    ...byRow(height, (y) => lines("f", triangles(y), (vertex) => String(vertex + 1)))
  ]);
}

function byRow(rows: number, write: (y: number) => Buffer): Buffer[] {
  return Array.from({length: rows}, (_, y) => write(y));
}

function points(y: number): number[][] {
  return Array.from({length: WIDTH + 1}, (_, x) => [x, y, 9 * Math.sin(x / 20) * Math.cos(y / 30)]);
}

function triangles(y: number): number[][] {
  return Array.from({length: 2 * WIDTH}, (_, i) => {
    const corner = y * (WIDTH + 1) + (i >> 1);
    const across = corner + WIDTH + 2;
    return i % 2 ? [corner, across, across - 1] : [corner, corner + 1, across];
  });
}
