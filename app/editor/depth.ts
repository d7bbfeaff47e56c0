/** Lezer builds and colours its trees by recursion, so text that nests thousands deep would overflow the stack. */

import type { LRLanguage } from "@codemirror/language";
import { NodeType, type ParseWrapper, Tree, type TreeBuffer } from "@lezer/common";

/** Room for all that the engine accepts: 200 levels, of a few nodes each. */
const MAX_DEPTH = 1000;

/** Caches the depth of each of Lezer's buffers. They hold most nodes, and most of them outlive an edit. */
const depths = new WeakMap<TreeBuffer, number>();

function depthOf(buffer: TreeBuffer): number {
  const known = depths.get(buffer);
  if (known !== undefined) return known;
  let [depth, deepest] = [0, 0];
  new Tree(NodeType.none, [buffer], [0], buffer.length).iterate({
    enter: () => {
      deepest = Math.max(deepest, ++depth);
    },
    leave: () => depth--,
  });
  depths.set(buffer, deepest);
  return deepest;
}

function fits(tree: Tree | TreeBuffer, room: number): boolean {
  if (!(tree instanceof Tree)) return depthOf(tree) <= room;
  return room > 0 && tree.children.every((child) => fits(child, room - 1));
}

const dropDeepTree: ParseWrapper = (inner, input) => {
  const plain = () => new Tree(NodeType.none, [], [], inner.stoppedAt ?? input.length);
  return {
    advance() {
      try {
        const tree = inner.advance();
        return tree === null || fits(tree, MAX_DEPTH) ? tree : plain();
      } catch {
        // An overflow would unwind through the Rust code that set the text, and leave the page dead.
        return plain();
      }
    },
    stopAt: (position) => inner.stopAt(position),
    get parsedPos() {
      return inner.parsedPos;
    },
    get stoppedAt() {
      return inner.stoppedAt;
    },
  };
};

/** The same language, but text that nests too deeply is left without colours. */
export function withDepthLimit(language: LRLanguage): LRLanguage {
  return language.configure({ wrap: dropDeepTree });
}
