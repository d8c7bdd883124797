import type { Diagnosis } from "../records/diagnosis.ts";
import type { Visibility } from "../records/signal.ts";
import type { Surroundings } from "./source.ts";

export interface EmbedderSurroundings extends Surroundings {
  progress(progress: { message: string; done?: number; total?: number }): void;
}

/** Turns texts into vectors. Nothing is loaded or contacted until a method is called. */
export interface Embedder {
  /** Vectors are stored under this name, and only those of one name can be compared. */
  model: string;
  /** The narrowest visibility of text that it may be given. */
  clearance: Visibility;
  /** One vector for each text, in order, of any length above zero. */
  embed(texts: string[]): Promise<Float32Array[]>;
  /** It downloads nothing, and sends no user's text. */
  examine(): Promise<Diagnosis>;
  close(): Promise<void>;
}
