export { DefiniendaError, type ErrorCode } from "./errors.js";
export { load } from "./model.js";
export type {
  Device,
  Emphasis,
  Entity,
  GlossaryEntry,
  GlossaryFormat,
  GlossaryOptions,
  Keyphrase,
  Label,
  LoadOptions,
  Model,
  Progress,
  Relation,
  Span,
  Syntax,
  TagOptions,
} from "./types.js";
