import { say } from "../../words";
import { set, tidy, type Change, type Design } from "../design";
import { checkAt, derived, minor, numberAt, type Row } from "./rows";

const bases = ["length", "mass", "time"] as const;

function unitsRow({ units }: Design): Row {
  const present = bases.flatMap((base) => units[base] ?? []).join(", ");
  const systems = new Set(["m, kg, s", "cm, g, s", "ft, slug, s", present, ""]);
  return {
    kind: "menu",
    label: say("Units (as labels)"),
    value: present,
    options: [...systems].map((system) => [system, system || say("none")]),
    change: (system) =>
      system === present ? [] : bases.map((base, index) => set("units", base, system.split(", ")[index] || null)),
  };
}

function gravityRow({ dimensions, world: { gravity } }: Design): Row {
  const [along = 0, up = 0] = gravity;
  if (dimensions === 1)
    return numberAt("world.gravity", say("Gravity along the track"), along, {
      dimension: "acceleration",
      isMinor: true,
    });
  const change = (down: number): Change[] => [set("world", "gravity.y", 0 - down)];
  return numberAt("world.gravity.y", say("Gravity, downward"), 0 - up, { dimension: "acceleration", change });
}

/** Of a scene that has a box. */
function boxRows({ dimensions, world: { min, max, boundary } }: Design): Row[] {
  if (!min || !max || [...min, ...max].includes(null)) return [];
  const labels = dimensions === 1 ? [say("Length")] : [say("Width"), say("Height")];
  const sizes = labels.map((label, axis) => {
    const low = min[axis] ?? 0;
    const change = (size: number): Change[] => [set("world", `max.${"xy"[axis]}`, tidy(low + size))];
    return derived(label, tidy((max[axis] ?? 0) - low), "length", change, "positive");
  });
  const edges: Row = {
    kind: "check",
    label: dimensions === 1 ? say("Walls at both ends") : say("Walls all round"),
    value: boundary.every((side) => side === "wall"),
    change: (hasWalls) => [set("world", "boundary", hasWalls ? "wall" : "open")],
  };
  return [...sizes, edges];
}

function squashRows({ run, contact }: Design): Row[] {
  const squash: Row = {
    kind: "check",
    label: say("Bodies squash, so a hit takes time"),
    value: run.contacts === "soft",
    change: (isSoft) => [set("run", "contacts", isSoft ? "soft" : "hard")],
  };
  const stiffness = numberAt("contact.stiffness", say("Stiffness in a hit"), contact.stiffness, {
    dimension: "stiffness",
    limit: "positive",
    blank: say("automatic"),
  });
  return squash.value ? [squash, stiffness] : [squash];
}

export function sceneRows(design: Design): Row[] {
  const { dimensions, title, about, contact, world, run, view } = design;
  const text = (key: string) => (value: string) => [{ set: key, value: value.trim() || null }];
  const friction = numberAt("contact.friction", say("Friction"), contact.friction, { limit: "notNegative" });
  return [
    { kind: "text", label: say("Title"), value: title ?? "", change: text("title") },
    { kind: "sentence", label: say("What to do"), value: about ?? "", change: text("about") },
    gravityRow(design),
    numberAt("contact.restitution", say("Restitution"), contact.restitution, { limit: "share" }),
    ...(dimensions > 1 ? [friction] : []),
    checkAt("contact.stick", say("What hits sticks"), contact.stick),
    ...boxRows(design),
    ...minor(
      numberAt("world.drag", say("Air drag"), world.drag, { dimension: "damping", limit: "notNegative" }),
      ...squashRows(design),
      unitsRow(design),
      numberAt("run.duration", say("Duration"), run.duration, {
        dimension: "time",
        limit: "positive",
        blank: say("none"),
        path: undefined,
      }),
      numberAt("view.speed", say("Playing speed"), view.speed, { limit: "positive", path: undefined }),
      checkAt("view.class", say("Open in the class view"), view.class),
    ),
  ];
}
