// The editor of problem sets: CodeMirror, with line numbers and a mark on the line of a slip.

import * as cm from "./codemirror.js";

const pointing = cm.StateEffect.define();
const SLIP = cm.Decoration.line({ class: "slip" });
const slip = cm.StateField.define({
  create: () => cm.Decoration.none,
  update: (marks, change) => change.effects.find((each) => each.is(pointing))?.value ?? marks.map(change.changes),
  provide: (field) => cm.EditorView.decorations.from(field),
});

/** Undo goes no further back than `doc`. `edited` is called after the teacher's own changes, with the text before them. */
export function editor(parent, doc, attributes, edited) {
  let isFilling = false;
  const view = new cm.EditorView({
    parent,
    doc,
    extensions: [
      slip,
      cm.lineNumbers(),
      cm.history(),
      cm.keymap.of([...cm.historyKeymap, { key: "Enter", run: cm.insertNewlineKeepIndent }, ...cm.standardKeymap]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of(attributes),
      cm.EditorView.updateListener.of(({ docChanged, startState }) => {
        if (docChanged && !isFilling) queueMicrotask(() => edited(startState.doc.toString()));
      }),
    ],
  });
  const start = (line) => view.state.doc.line(Math.min(line, view.state.doc.lines)).from;
  return {
    get value() {
      return view.state.doc.toString();
    },
    /** One step that can be undone. */
    set value(insert) {
      if (insert === this.value) return;
      isFilling = true;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations: cm.isolateHistory.of("full") });
      isFilling = false;
    },
    mark(line) {
      view.dispatch({ effects: pointing.of(cm.Decoration.set(line ? [SLIP.range(start(line))] : [])) });
    },
    go(line) {
      view.dispatch({ selection: { anchor: start(line) }, effects: cm.EditorView.scrollIntoView(start(line), { y: "center" }) });
      view.focus();
    },
  };
}
