import { isRecord, type RawRecord, toRecord, toRecords } from "../entry.ts";
import { normalizeKey, pickFields } from "./fields.ts";
import { toFeedbackItem, withFormerReading } from "./plain-row.ts";
import { catchRowFault, type ItemResult, type Shape, type ShapeContext, type TableShape } from "./shape.ts";
import { toKnownValue, toShortText, toText } from "./values.ts";

const APPLE_ADDRESS = /^https?:\/\/(?:itunes|apps)\.apple\.com\//;
const APP_ID = /(?:[?&/]id=|\/app\/(?:[^/]+\/)?id|\/apps\/)(\d+)/;
/** The columns of the Python and Node packages named app-store-scraper, and of App Store Connect's attributes. */
const SCRAPED_COLUMNS = [
  ["rating", "review", "isedited"],
  ["score", "text", "userurl", "version"],
  ["rating", "reviewernickname", "territory"],
];

/** A review from App Store Connect's API, or from the one behind the store's web pages. */
export const appStoreResource: Shape = {
  matches: ({ type, attributes }) => (type === "customerReviews" || type === "user-reviews") && isRecord(attributes),
  read(record, context, outer) {
    const app = findApp(toRecord(outer?.links).self, outer?.next);
    return [readReview({ ...toRecord(record.attributes), id: record.id }, app, context)];
  },
};

/** A page of the public feed, or one of its entries. A page with one review has it in place of the list. */
export const appStoreFeed: Shape = {
  matches: (record) =>
    "im:rating" in record ||
    listEntries(record).some((entry) => "im:rating" in entry) ||
    label(toRecord(record.feed).id).includes("/rss/customerreviews/"),

  read(record, context) {
    const entries = "im:rating" in record ? [record] : listEntries(record);
    // In older pages, the first entry describes the app.
    const reviews = entries.filter((entry) => "im:rating" in entry);
    return reviews.map((entry) => {
      const review = {
        id: label(entry.id),
        title: label(entry.title),
        body: label(entry.content),
        author: label(toRecord(entry.author).name),
        updated: label(entry.updated),
        rating: label(entry["im:rating"]),
        version: label(entry["im:version"]),
      };
      const app = findApp(toRecord(toRecord(entry.link).attributes).href, label(toRecord(record.feed).id));
      return catchRowFault(() => readReview(review, app, context));
    });
  },
};

export const appStoreRow: TableShape = {
  matches: (keys) =>
    !keys.some((key) => key === "source" || key === "sourceid") &&
    SCRAPED_COLUMNS.some((columns) => columns.every((key) => keys.includes(key))),

  read(record, context) {
    const result = readReview(record, findApp(record.url), context);
    return ["body" in result ? withFormerReading(result, record, context) : result];
  },
};

/** A scraper's row in JSON. Other scrapers' rows are known by their link to the store. */
export const appStoreScraped: Shape = {
  matches(record) {
    if (!("rating" in record || "score" in record) || "source" in record || "source_id" in record) return false;
    return APPLE_ADDRESS.test(toText(record.url)) || appStoreRow.matches(Object.keys(record).map(normalizeKey));
  },
  read: appStoreRow.read,
};

function readReview(review: RawRecord, app: string | undefined, context: ShapeContext): ItemResult {
  const fields = pickFields(review);
  if (!toShortText(fields.title) && !toShortText(fields.body)) return { skipped: "no text" };
  const stars = toKnownValue(review.rating ?? review.score)?.replace(/[.,]0+$/, "");
  // The system is left for screening to find, since the same store sells apps for the Mac.
  const item = toFeedbackItem(
    {
      ...fields,
      source: "app-store",
      source_scope: app ?? fields.source_scope,
      author: review.reviewerNickname ?? review.reviewernickname ?? fields.author,
      created_at: fields.created_at ?? fields.source_updated_at,
    },
    context,
  );
  return stars ? { ...item, labels: [...(item.labels ?? []), `stars:${stars}`] } : item;
}

function findApp(...addresses: unknown[]): string | undefined {
  return addresses.map((address) => APP_ID.exec(toText(address))?.[1]).find(Boolean);
}

function listEntries({ feed }: RawRecord): RawRecord[] {
  return feed ? toRecords([toRecord(feed).entry].flat()) : [];
}

/** The feed wraps every value as `{"label": ...}`. */
function label(value: unknown): string {
  return toText(isRecord(value) ? value.label : value);
}
