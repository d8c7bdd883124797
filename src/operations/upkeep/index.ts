import { copyOperations } from "./copies.ts";
import { moveOperations } from "./move.ts";
import { pauseOperations } from "./pause.ts";
import { restoreOperations } from "./restore.ts";

export const upkeepOperations = { ...pauseOperations, ...copyOperations, ...restoreOperations, ...moveOperations };
