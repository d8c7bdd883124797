export const proofOperations = {};
