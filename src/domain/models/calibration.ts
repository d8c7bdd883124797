import type { Embedder } from "../../core/ports/embedder.ts";
import { dot, unit } from "../../core/vectors.ts";
import type { Store } from "../../store/store.ts";
import { startModel, storedCentre } from "../../store/vectors.ts";

/** Models differ in what they make of texts that have nothing in common: a cosine of 0.1 for one, 0.8 for another. */
const UNRELATED = [
  "The app crashes as soon as I open a large file.",
  "Please add a dark theme.",
  "How do I change the email address of my account?",
  "I was charged twice for one order.",
  "The build fails with a linker error on Windows.",
  "Search takes ten seconds since the last update.",
  "There is a typo in the installation guide.",
  "Notifications arrive hours late on my phone.",
  "It would help to export the report as a spreadsheet.",
  "The API returns status 500 when the list is empty.",
  "Video playback stutters and the sound is out of sync.",
  "The type checker rejects a valid generic function.",
  "Dates are shown in the wrong time zone.",
  "The toolbar overlaps the text in a narrow window.",
  "Memory use grows until the server is killed.",
  "Thanks, great work on this release!",
];
const SAME_MODEL = 0.99;

/** Finds the model's centre. If another model has taken the name, as in a folder, the old vectors are dropped. */
export async function calibrate(store: Store, embedder: Embedder): Promise<Float32Array> {
  const samples = (await embedder.embed(UNRELATED)).map(unit);
  const centre = Float32Array.from(
    samples[0] ?? [],
    (_, at) => samples.reduce((sum, sample) => sum + (sample[at] ?? 0), 0) / samples.length,
  );
  return store.transaction(async (tx) => {
    const known = await storedCentre(tx, embedder.model);
    if (known?.length === centre.length && dot(unit(known), unit(centre)) >= SAME_MODEL) return known;
    await startModel(tx, embedder.model, centre);
    return centre;
  });
}

/** The model's mean cosine between two unrelated reports. */
export function unrelatedCosine(centre: Float32Array): number {
  return (UNRELATED.length * dot(centre, centre) - 1) / (UNRELATED.length - 1);
}
