export const intakeOperations = {};
