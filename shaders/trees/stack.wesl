import constants::STACK_SIZE;

// No node has this index. It lies at the bottom of the stack, so popping it ends a traversal.
const DONE = 0i;

// WGSL zeroes every array, so a stack costs by its size even if it is never used.
var<private> stack: array<i32, STACK_SIZE>;
var<private> top: u32;

fn clearStack() {
  top = 0;
}

fn push(entry: i32) {
  top++;
  stack[min(top, STACK_SIZE - 1)] = entry;
}

fn pop() -> i32 {
  top--;
  return stack[min(top + 1, STACK_SIZE - 1)];
}

// Entries that do not fit overwrite the last place, which is otherwise never used.
fn overflowed() -> bool {
  return stack[STACK_SIZE - 1] != DONE;
}

fn forgetOverflow() {
  stack[STACK_SIZE - 1] = DONE;
}
