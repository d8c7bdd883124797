export const ORDERS = [
  { id: 1, item: "kettle", placedAt: new Date("2026-02-27T10:00:00Z") },
  { id: 2, item: "teapot", placedAt: new Date("2026-03-02T09:30:00Z") },
  { id: 3, item: "strainer", placedAt: new Date("2026-03-05T16:45:00Z") },
];
