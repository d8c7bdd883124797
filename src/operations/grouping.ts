export const groupingOperations = {};
