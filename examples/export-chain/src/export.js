/** The job for a request, or undefined if the request names no date. */
export function newJob(id, request) {
  const since = new Date(request.since);
  return Number.isNaN(since.getTime()) ? undefined : { id, since };
}

export function ordersFor(job, orders) {
  return orders.filter((order) => order.placedAt >= job.since);
}

export function toCsv(orders) {
  const lines = orders.map(({ id, item, placedAt }) => `${id},${item},${placedAt.toISOString().slice(0, 10)}\n`);
  return `id,item,placed\n${lines.join("")}`;
}
