import type { Migration } from "./migration.ts";

export const inbox: Migration = () => [
  "alter table regroupings add column change_id text not null default ''",
  "alter table regroupings add column undoes text",
  // The rows of one command share their time, actor and action.
  `update regroupings set change_id = 'g-' || (
    select min(same.sequence) from regroupings as same
    where same.at = regroupings.at and same.actor = regroupings.actor and same.action = regroupings.action
      and case when same.action = 'merge' then same.to_cluster = regroupings.to_cluster
        else same.from_cluster = regroupings.from_cluster end
  )`,
  "create index tasks_by_cluster on tasks (cluster_id)",
  // Ranks have new factors. Grouping one signal of a problem again derives its facts anew.
  `update signals set needs_grouping = 1 where signal_id in (
    select min(signal_id) from signals join clusters on clusters.cluster_id = signals.cluster_id
    where clusters.status <> 'closed' and clusters.task_id is null group by clusters.cluster_id
  )`,
];
