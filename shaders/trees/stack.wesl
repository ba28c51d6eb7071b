import constants::STACK_SIZE;

// No node has this index. It lies at the bottom of the stack, so popping it ends a traversal.
const DONE = 0i;

// WGSL zeroes every array, so a stack costs by its size even if it is never used.
var<private> stack: array<i32, STACK_SIZE>;
// The first free place.
var<private> top: u32;

fn clearStack() {
  top = 1;
}

fn push(entry: i32) {
  stack[min(top, STACK_SIZE - 1)] = entry;
  top++;
}

fn pop() -> i32 {
  top--;
  return stack[min(top, STACK_SIZE - 1)];
}

// Lanes that push and lanes that pop share the instructions that find the place.
fn pushOrPop(pushes: bool, entry: i32, popped: ptr<function, i32>) {
  top = select(top - 1, top, pushes);
  let place = &stack[min(top, STACK_SIZE - 1)];
  if (pushes) {
    *place = entry;
    top++;
  } else {
    *popped = *place;
  }
}

// Entries that do not fit overwrite the last place, which is otherwise never used.
fn overflowed() -> bool {
  return stack[STACK_SIZE - 1] != DONE;
}

fn forgetOverflow() {
  stack[STACK_SIZE - 1] = DONE;
}
