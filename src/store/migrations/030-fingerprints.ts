import type { Migration } from "./migration.ts";

export const fingerprints: Migration = ({ binary }) => [
  `create table fingerprints (batch_id text primary key, salt text not null, entries ${binary} not null)`,
  // Labelling a forgotten signal used to take its mark off.
  `update signals set content_hash = 'erased'
    where title = '' and verbatim_excerpt = '' and signal_id in (select fingerprint from forgotten)`,
  "create index former_members_by_signal on former_members (signal_id)",
];
