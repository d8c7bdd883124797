export { modelClearance, modelObstacle } from "./access.ts";
export { askModel, modelPause } from "./ask.ts";
export { BATCH_SIZE, type Ballot, type Entry, putToModel, SHOWN } from "./ballot.ts";
export { ballotStep } from "./ballot-step.ts";
export { examineModels } from "./examine.ts";
export { type ModelSpend, meter, spentToday } from "./spend.ts";
