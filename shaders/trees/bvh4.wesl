import package::geometry::boxes::{Box, Slabs, enters, span};
import package::trees::bvh::loadNode;
import package::trees::stack::{pop, push};

// A child's distance, or BEYOND if the ray misses it, and its reference.
alias Entry = vec2i;

const BEYOND = 0x7fffffffi;

fn entryOf(box: Box, child: i32, slabs: Slabs, tmax: f32) -> Entry {
  let inside = span(box, slabs, tmax);
  return Entry(select(BEYOND, inside.near, enters(inside)), child);
}

fn putInOrder(nearer: ptr<function, Entry>, farther: ptr<function, Entry>) {
  let swap = farther.x < nearer.x;
  let first = select(*nearer, *farther, swap);
  *farther = select(*farther, *nearer, swap);
  *nearer = first;
}

fn save(entry: Entry) {
  if (entry.x != BEYOND) {
    push(entry.y);
  }
}

// One step through a 4-wide BVH: returns the nearest child that the ray enters and saves the others
// for later, or else returns what was saved last.
fn descend(at: i32, slabs: Slabs, tmax: f32) -> i32 {
  let low = loadNode(at);
  let high = loadNode(at + 1);
  var a = entryOf(low.left, low.children.x, slabs, tmax);
  var b = entryOf(low.right, low.children.y, slabs, tmax);
  var c = entryOf(high.left, high.children.x, slabs, tmax);
  var d = entryOf(high.right, high.children.y, slabs, tmax);
  // A full sort would also compare b and c, which costs more than their order saves.
  putInOrder(&a, &b);
  putInOrder(&c, &d);
  putInOrder(&a, &c);
  putInOrder(&b, &d);
  save(d);
  save(b);
  save(c);
  var next = a.y;
  if (a.x == BEYOND) {
    next = pop();
  }
  return next;
}
