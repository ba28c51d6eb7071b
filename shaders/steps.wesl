// The nodes and primitives that this invocation has read, for the picture of steps per pixel.
var<private> steps: u32;

fn countStep() {
  @if(countSteps) steps++;
}
