export const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
