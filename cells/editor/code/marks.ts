import {type Range, RangeSet, StateEffect, StateField, type Text} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  gutter,
  GutterMarker,
  WidgetType
} from "@codemirror/view";
import {html} from "../dom.js";

/** Replaces the decorations of one kind, such as faults or matches. */
export const setMarks = StateEffect.define<{kind: string; ranges: Range<Decoration>[]}>();

export const marks = StateField.define<Record<string, DecorationSet>>({
  create: () => ({}),
  update(sets, {changes, effects}) {
    const next = Object.fromEntries(
      Object.entries(sets).map(([kind, set]) => [kind, set.map(changes)])
    );
    for (const effect of effects) {
      if (effect.is(setMarks)) next[effect.value.kind] = Decoration.set(effect.value.ranges, true);
    }
    return next;
  },
  provide: (field) =>
    EditorView.decorations.from(field, (sets) => RangeSet.join(Object.values(sets)))
});

class Message extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq({text}: Message): boolean {
    return text === this.text;
  }

  toDOM(): HTMLElement {
    return html`<div class="line-fault">${this.text}</div>`;
  }
}

/** Marks a line as at fault, with a message under it if there is one. */
export function faultMarks(doc: Text, line: number, message?: string): Range<Decoration>[] {
  const {from, to} = doc.line(Math.max(1, Math.min(line, doc.lines)));
  const tint = Decoration.line({class: "at-fault"}).range(from);
  if (!message) return [tint];
  return [tint, Decoration.widget({widget: new Message(message), block: true, side: 1}).range(to)];
}

class Note extends GutterMarker {
  constructor(readonly node: Node) {
    super();
  }

  override toDOM(): Node {
    return this.node;
  }
}

/** Replaces the nodes beside the lines, which count from 1. */
export const setMargin = StateEffect.define<ReadonlyMap<number, Node>>();

export const margin = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(notes, {changes, effects, newDoc}) {
    const given = effects.findLast((effect) => effect.is(setMargin))?.value;
    if (!given) return notes.map(changes);
    const lines = [...(given as ReadonlyMap<number, Node>)].filter(
      ([n]) => n >= 1 && n <= newDoc.lines
    );
    return RangeSet.of(
      lines.map(([n, node]) => new Note(node).range(newDoc.line(n).from)),
      true
    );
  },
  provide: (field) =>
    gutter({class: "margin", side: "after", markers: ({state}) => state.field(field)})
});
