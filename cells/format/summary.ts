import {readNotebook} from "./read.js";
import {ATTRIBUTES, decodeEntities, getAttribute} from "./tag.js";

/** What the start page shows of a notebook. All but the title come from its `<meta>` tags. */
export interface Summary {
  title: string;
  description?: string;
  /** A path from the notebook. */
  picture?: string;
  order?: number;
}

export function summarize(file: string): Summary {
  const {title, head} = readNotebook(file);
  const tags = head.match(new RegExp(String.raw`<meta\s${ATTRIBUTES}>`, "gi")) ?? [];
  const meta = (attribute: string, value: string): string | undefined => {
    const tag = tags.find((tag) => getAttribute(tag, attribute) === value);
    return tag && decodeEntities(getAttribute(tag, "content") ?? "");
  };
  return {
    title,
    description: meta("name", "description"),
    picture: meta("property", "og:image"),
    order: Number(meta("name", "order")) || undefined
  };
}
