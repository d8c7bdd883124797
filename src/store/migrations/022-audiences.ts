import type { Migration } from "./migration.ts";

const SHELF = `(case when status in ('clustered', 'triaged', 'reopened', 'rollback_required')
  and (reports > 0 or status <> 'clustered') then 0 else 1 end)`;

export const audiences: Migration = () => [
  "create table former_members (cluster_id text not null, signal_id text not null, primary key (cluster_id, signal_id))",
  `insert into former_members select distinct from_cluster, signal_id
    from regroupings join signals on signals.cluster_id = regroupings.to_cluster`,
  "alter table clusters add column audience text not null default 'private'",
  ...["internal", "public"].map(
    (audience) => `update clusters set audience = '${audience}' where coalesce(critical, '') <> 'security' and exists (
      select 1 from signals where signals.cluster_id = coalesce(clusters.merged_into, clusters.cluster_id)
        and visibility = '${audience}')`,
  ),
  // As `clusters_by_attention`, so that a page is found without stepping over the problems that its reader may not see.
  `create index clusters_for_public on clusters (${SHELF}, rank desc, cluster_id)
    where merged_into is null and audience = 'public'`,
  `create index clusters_for_internal on clusters (${SHELF}, rank desc, cluster_id)
    where merged_into is null and audience <> 'private'`,
];
