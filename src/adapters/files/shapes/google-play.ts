import { skipIfEmpty, type TableShape } from "./shape.ts";
import { readDateField, toKnownValue, toShortText, toText, withoutUndefined } from "./values.ts";

/** The Play Console has spelled its links in both ways. */
const REVIEW_ID = /(?:reviewId|ReviewPlace:id)=([^&#\s]+)/i;

/** A review in the Play Console's monthly report. Most are only stars, and none names its author. */
export const googlePlayRow: TableShape = {
  matches: (keys) => ["packagename", "starrating", "reviewtext"].every((key) => keys.includes(key)),

  read(record, context) {
    const link = toKnownValue(record.reviewlink);
    const stars = toKnownValue(record.starrating);
    const submitted = toShortText(record.reviewsubmitdateandtime) ?? record.reviewsubmitmillissinceepoch;
    const updated = toShortText(record.reviewlastupdatedateandtime) ?? record.reviewlastupdatemillissinceepoch;
    return [
      skipIfEmpty({
        source: "google-play",
        source_scope: toShortText(record.packagename) ?? context.scope,
        source_id: REVIEW_ID.exec(link ?? "")?.[1],
        source_url: link,
        created_at: readDateField(submitted, "Review Submit Date and Time", context),
        source_updated_at: readDateField(updated, "Review Last Update Date and Time", context),
        title: toText(record.reviewtitle).trim(),
        body: toText(record.reviewtext),
        labels: stars ? [`stars:${stars}`] : undefined,
        language: toKnownValue(record.reviewerlanguage),
        environment: withoutUndefined({ os: "Android", app_version: toKnownValue(record.appversionname) }),
      }),
    ];
  },
};
