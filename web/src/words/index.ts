export { language } from "./language";
export { called, dimensionOf, labelOf, nameOf } from "./paths";
export { say, translated } from "./say";
