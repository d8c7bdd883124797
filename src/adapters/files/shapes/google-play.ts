import { type TableShape, unlessEmpty } from "./shape.ts";
import { dateOf, stated, statedOf, textOf, wordOf } from "./values.ts";

/** The Play Console has spelled its links in both ways. */
const REVIEW_ID = /(?:reviewId|ReviewPlace:id)=([^&#\s]+)/i;

/** A review in the Play Console's monthly report. Most are only stars, and none names its author. */
export const googlePlayRow: TableShape = {
  matches: (keys) => ["packagename", "starrating", "reviewtext"].every((key) => keys.includes(key)),

  read(record, context) {
    const link = statedOf(record.reviewlink);
    const stars = statedOf(record.starrating);
    const submitted = wordOf(record.reviewsubmitdateandtime) ?? record.reviewsubmitmillissinceepoch;
    const updated = wordOf(record.reviewlastupdatedateandtime) ?? record.reviewlastupdatemillissinceepoch;
    return [
      unlessEmpty({
        source: "google-play",
        source_scope: wordOf(record.packagename) ?? context.scope,
        source_id: REVIEW_ID.exec(link ?? "")?.[1],
        source_url: link,
        created_at: dateOf(submitted, "Review Submit Date and Time", context),
        source_updated_at: dateOf(updated, "Review Last Update Date and Time", context),
        title: textOf(record.reviewtitle).trim(),
        body: textOf(record.reviewtext),
        labels: stars ? [`stars:${stars}`] : undefined,
        language: statedOf(record.reviewerlanguage),
        environment: stated({ os: "Android", app_version: statedOf(record.appversionname) }),
      }),
    ];
  },
};
