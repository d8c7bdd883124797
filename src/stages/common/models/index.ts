export { modelClearance, modelObstacle } from "./access.ts";
export { type Asked, askModel, modelPause, type NoAnswer } from "./ask.ts";
