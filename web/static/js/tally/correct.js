// The panel of tools. A tool is what the viewer needs of it, and `bar()`: its instructions and buttons.

import { fill, h, icon } from "../dom.js";
import { tr } from "../language.js";
import { checkTool } from "./check.js";
import { scaleTool } from "./scale.js";
import { selectTool } from "./select.js";
import { addTool, areaTool, likeTool, removeTool, stackTool } from "./tools.js";

const TOOLS = {
  like: [tr("Example"), likeTool, (view) => view.takes_examples],
  select: [tr("Select"), selectTool],
  add: [tr("Add"), addTool],
  remove: [tr("Remove"), removeTool],
  area: [tr("Area"), areaTool],
  ruler: [tr("Scale"), scaleTool],
  stack: [tr("Stack"), stackTool, ({ kind }) => kind.trade === "timber"],
  check: [tr("Check"), checkTool, () => false],
};

export function correctPanel({ session, viewer, open }, first = session.view.kind.name === "any" ? "like" : "select") {
  const [bar, chooser] = [h(".column.tool"), h(".tools", { role: "group", "aria-label": tr("Tools") })];
  let current, tool, photoId;

  const use = (name) => {
    [current, photoId] = [name, session.photo.id];
    bar.dataset.tool = name;
    tool = viewer.tool = TOOLS[name][1]({ session, viewer, open, update, use });
    update();
  };
  const update = () => {
    if (!tool) return use(first);
    if (photoId !== session.photo.id && current !== "check") return use(current);
    const offered = Object.entries(TOOLS).filter(([, [, , suits]]) => suits?.(session.view) ?? true);
    const choose = (name) => {
      session.picked.clear();
      use(name);
    };
    fill(
      chooser,
      offered.map(([name, [label]]) =>
        h("button", { "aria-pressed": name === current, onclick: () => choose(name) }, icon(name), label),
      ),
    );
    fill(bar, session.photo.state === "done" ? tool.bar() : h("p.soft", tr("This photo has no result to correct.")));
    viewer.redraw();
  };
  return { element: h(".column.correct", bar, chooser), update };
}
