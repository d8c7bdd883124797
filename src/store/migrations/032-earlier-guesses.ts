import type { Migration } from "./migration.ts";

/** Nothing says which reports a fix was made for before such a merge, so all its replies wait for a person. */
export const earlierGuesses: Migration = () => [
  `insert into original_reports (task_id, evidence)
    select distinct t.task_id, '[]' from tasks t
    join moves m on m.task_id = t.task_id and m."to" = 'release_ready'
    join regroupings r on r.to_cluster = t.cluster_id and r.action = 'merge' and r.at > m.at
    where t.task_id not in (select task_id from original_reports)`,
];
